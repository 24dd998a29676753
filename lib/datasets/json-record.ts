import type { Json } from '../../schemas/json.ts';
import { messageOf } from '../errors.ts';
import { isObject } from '../json.ts';
import { quote } from '../text.ts';
import { withExactNumbers } from './exact-numbers.ts';
import type { Entry } from './format.ts';
import { MAX_DEPTH, MAX_RECORD_BYTES, RECORD_TOO_LARGE, TOO_DEEP } from './limits.ts';

export function recordOf(value: Json, line: number): Entry {
  if (isObject(value)) return { line, fields: value };
  const found = quote(JSON.stringify(value));
  return { line, problem: `a record must be an object of named fields, such as {"question": "..."}, not ${found}.` };
}

export function parseRecord(text: string, line: number): Entry {
  if (text.length > MAX_RECORD_BYTES) return { line, problem: RECORD_TOO_LARGE };
  let value: Json;
  try {
    value = JSON.parse(withExactNumbers(text));
  } catch (error) {
    // The parser's message quotes the text, which may hold a terminal's control codes.
    const cause = messageOf(error).replace(/\p{Cc}+/gu, ' ');
    const fix = /^[[{]$/.test(text)
      ? 'JSONL has one whole record on each line; name other JSON .json.'
      : 'Mend or remove it.';
    return { line, problem: `the record is not valid JSON (${cause}). ${fix}` };
  }
  const isTooDeep = text.length > 2 * MAX_DEPTH && isDeeperThan(MAX_DEPTH, value);
  return isTooDeep ? { line, problem: TOO_DEEP } : recordOf(value, line);
}

function isDeeperThan(levels: number, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item));
}
