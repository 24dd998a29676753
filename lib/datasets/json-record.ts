import type { Json } from '../../schemas/json.ts';
import { messageOf } from '../errors.ts';
import { isObject } from '../json.ts';
import { quote } from '../text.ts';
import type { Entry } from './format.ts';
import { MAX_DEPTH, MAX_RECORD_BYTES, RECORD_TOO_LARGE, TOO_DEEP } from './limits.ts';

const MAY_BE_INEXACT = /[:,[]\s*-?(\d{16}|NaN|Infinity)/;
const WORD_OR_QUOTE = /\\.|"|[\w.+-]+/g;

export function recordOf(value: Json, line: number): Entry {
  if (isObject(value)) return { line, fields: value };
  const found = quote(JSON.stringify(value));
  return { line, problem: `a record must be an object of named fields, such as {"question": "..."}, not ${found}.` };
}

export function parseRecord(text: string, line: number): Entry {
  if (text.length > MAX_RECORD_BYTES) return { line, problem: RECORD_TOO_LARGE };
  let value: Json;
  try {
    value = JSON.parse(MAY_BE_INEXACT.test(text) ? withExactNumbers(text) : text);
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

/** A 64-bit id would be rounded, so it becomes text. NaN is how Python writes a missing value. */
function withExactNumbers(text: string): string {
  let isInString = false;
  return text.replace(WORD_OR_QUOTE, (token) => {
    if (token === '"') isInString = !isInString;
    if (isInString) return token;
    if (token === 'NaN') return 'null';
    return /^-?(\d+|Infinity)$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  });
}

function isDeeperThan(levels: number, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item));
}
