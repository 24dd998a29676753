import type { Json, JsonObject } from '../../schemas/json.ts';
import { InputError } from '../errors.ts';
import { asText, partAt } from '../json.ts';
import { quote } from '../text.ts';
import { stringsIn } from './strings.ts';
import { render, variablesOf } from './template.ts';

// Data may hold braces of its own, as LaTeX and other template languages do. Only a tag that names a variable is filled.

const SIMPLE_TAG = /\{\{([^{}]{1,200})\}\}/g;
const MOST_FILLED_CHARACTERS = 64_000_000;

/** Fills in each tag that reads only variables that exist, and leaves all other braces. */
export function fillKnownTags(text: string, vars: JsonObject): string {
  return text.replace(SIMPLE_TAG, (tag, inside: string) => {
    const read = Object.hasOwn(vars, inside.trim()) ? [inside.trim()] : variablesOf(tag);
    return read.length > 0 && read.every((name) => Object.hasOwn(vars, name)) ? render(tag, vars) : tag;
  });
}

/** Fills in `{{name}}` and `{{name.field}}` in a function's result, unless it may have copied the tag from a variable. */
export function fillOwnTags(text: string, vars: JsonObject): string {
  return text.replace(SIMPLE_TAG, (tag, inside: string) => {
    const found = partAt(vars, pathIn(inside, vars));
    return found === undefined || stringsIn(vars).some((data) => data.includes(tag)) ? tag : asText(found ?? '');
  });
}

/** Fills in `{{name}}` and `{{name.field}}` inside the `fillable` variables, through any chain of them. */
export function fillReferences(vars: JsonObject, fillable: ReadonlySet<string>): JsonObject {
  const filled = new Map<string, Json>();

  const filledValue = (name: string, chain: string[]): Json | undefined => {
    const value = filled.get(name) ?? vars[name];
    if (filled.has(name) || typeof value !== 'string' || !fillable.has(name)) return value;
    let length = value.length;
    const text = value.replace(SIMPLE_TAG, (tag, inside: string) => {
      const [other = '', ...fields] = pathIn(inside, vars);
      if (!Object.hasOwn(vars, other) || other === name || chain.includes(other)) return tag;
      const found = partAt(filledValue(other, [...chain, name]), fields);
      const replacement = found === undefined ? tag : asText(found);
      length += replacement.length;
      if (length <= MOST_FILLED_CHARACTERS) return replacement;
      throw new InputError(`Filling in ${quote(name)} makes it longer than 64 MB. Refer to fewer variables in it.`);
    });
    filled.set(name, text);
    return text;
  };

  return Object.fromEntries(Object.keys(vars).map((name) => [name, filledValue(name, []) ?? null]));
}

function pathIn(tagText: string, vars: JsonObject): string[] {
  const name = tagText.trim();
  return Object.hasOwn(vars, name) ? [name] : name.split('.');
}
