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

/** The part of a value that a path of keys and list positions leads to. */
export function partAt(value: Json | undefined, path: string[]): Json | undefined {
  return path.reduce((parent, key) => {
    if (Array.isArray(parent)) return parent[Number(key)];
    return isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
  }, value);
}
