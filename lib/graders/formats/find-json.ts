import type { Json } from '../../../schemas/json.ts';
import { parseJson } from '../../json.ts';

const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[[\]{}]|[\s,:\d.eE+-]+|true|false|null/y;

/**
 * The objects and lists that stand in a text, in one pass over it. A whole value inside a broken or unfinished one
 * does not count, or a reply that was cut off would pass.
 */
export function findJson(text: string): Json[] {
  const found: Json[] = [];
  const opening = /[[{]/g;
  for (let start = opening.exec(text); start; start = opening.exec(text)) {
    const end = endOfValue(text, start.index);
    const value = parseJson(text.slice(start.index, end));
    if (value !== undefined) found.push(value);
    opening.lastIndex = end;
  }
  return found;
}

/** Where the bracket at `start` closes, or where the text stops looking like JSON. */
function endOfValue(text: string, start: number): number {
  let end = start;
  let depth = 0;
  do {
    TOKEN.lastIndex = end;
    const token = TOKEN.exec(text)?.[0];
    if (!token) break;
    end += token.length;
    if (token === '{' || token === '[') depth += 1;
    if (token === '}' || token === ']') depth -= 1;
  } while (depth > 0);
  return end;
}
