import { z } from 'zod';
import type { Json, JsonObject } from '../../../schemas/json.ts';
import { asText, isObject, parseSpelledValue } from '../../json.ts';
import { isTemplate } from '../../prompts/template.ts';
import { quote } from '../../text.ts';
import { defineGrader, type Graded, passIf } from '../define.ts';
import { formOf, normalizeUnicode, parseExactly, readValue, type UnicodeForm } from '../values.ts';

export const equals = defineGrader({
  type: 'equals',
  description: 'The output is exactly this text or, for a list or a map, this JSON.',
  keys: { value: z.json(), normalizeUnicode },
  async prepare({ value: written, normalizeUnicode }, setting) {
    const value = await readValue(written, setting);
    // A template prints a list or a map as JSON, in a spacing and an order of keys that nobody chose.
    const printed = typeof value === 'string' && isTemplate(asText(written)) ? parseExactly(value) : undefined;
    return { value: isListOrMap(printed) ? printed : value, form: formOf(normalizeUnicode) };
  },
  expected: ({ value }) => asText(value),
  grade({ value, form }, subject) {
    const [got, wanted] = [quote(subject.text), quote(asText(value))];
    return isEqual(value, subject, form)
      ? passIf(true, `Equals ${wanted}`)
      : passIf(false, `Expected ${wanted}, got ${got}`);
  },
});

function isEqual(value: Json, { output, text }: Graded, form: UnicodeForm): boolean {
  if (text.normalize(form) === asText(value).normalize(form)) return true;
  if (typeof output === 'string') return isListOrMap(value) && isSame(value, parseExactly(output), form);
  // A field or a transform gave data, while a template or a cell can only give text. An empty cell is its null.
  return isSame(typeof value === 'string' ? parseSpelledValue(value || 'null') : value, output, form);
}

function isListOrMap(value: Json | undefined): value is Json[] | JsonObject {
  return typeof value === 'object' && value !== null;
}

function isSame(a: Json | undefined, b: Json | undefined, form: UnicodeForm): boolean {
  if (typeof a === 'string' && typeof b === 'string') return a.normalize(form) === b.normalize(form);
  // A map from a JSON file or a transform has had its long numbers rounded already.
  if (isRounded(a) || isRounded(b)) return Number(asText(a)) === Number(asText(b));
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, i) => isSame(item, b[i], form));
  if (!isObject(a) || !isObject(b)) return a === b;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && isSame(a[key], b[key], form))
  );
}

function isRounded(value: Json | undefined): boolean {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}
