import type { Json, JsonObject } from '../schemas/json.ts';

/** Undefined where the text is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON, or a boolean as Python (`True`) and spreadsheets (`TRUE`) spell it. */
export function parseSpelledValue(text: string): Json | undefined {
  return parseJson(/^(true|false)$/i.test(text) ? text.toLowerCase() : text);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Text as it is, and anything else as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

export function asList<T>(value: T | T[] | undefined | null): T[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}
