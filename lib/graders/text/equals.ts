import { z } from 'zod';
import type { Json } from '../../../schemas/json.ts';
import { asText, isObject, parseJson } from '../../json.ts';
import { quote } from '../../text.ts';
import { defineGrader, type Graded, passIf } from '../define.ts';
import { formOf, normalizeUnicode, readValue, type UnicodeForm } from '../values.ts';

export const equals = defineGrader({
  type: 'equals',
  description: 'The output is exactly this text or, for a list or a map, this JSON.',
  keys: { value: z.json(), normalizeUnicode },
  prepare: async ({ value, normalizeUnicode }, setting) => ({
    value: await readValue(value, setting),
    form: formOf(normalizeUnicode),
  }),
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
  if (typeof output === 'string')
    return typeof value === 'object' && value !== null && isSame(value, parseJson(output));
  // A field or a transform gave data, while a template can only give text.
  return isSame(typeof value === 'string' ? parseJson(value) : value, output);
}

function isSame(a: Json | undefined, b: Json | undefined): boolean {
  if (typeof a === 'string' && typeof b === 'string') return a.normalize() === b.normalize();
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, i) => isSame(item, b[i]));
  if (!isObject(a) || !isObject(b)) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && isSame(a[key], b[key]));
}
