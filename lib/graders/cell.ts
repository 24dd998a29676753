import type { JsonObject } from '../../schemas/json.ts';
import { isFileReference } from '../file-reference.ts';
import { isHookFile, parseHookReference } from '../hooks/reference.ts';
import { typeNamed, UNSUPPORTED } from './catalog.ts';
import { CITATION, splitList } from './list.ts';

const CELL = /^\s*(not-)?([a-z][a-z0-9-]*)(?:\((-?\d*\.?\d+(?:e-?\d+)?)\))?\s*(?::([\s\S]*))?$/;

const SHORT_NAMES = new Map([
  ['fn', 'javascript'],
  ['eval', 'javascript'],
  ['grade', 'llm-rubric'],
]);

/** Their options do not fit in a cell. */
const NOT_IN_CELLS = new Set(['judge', 'assert-set']);
const STANDS_ALONE = /^(?:is-|contains-(?:json|sql|xml|html)$|python$|javascript$)/;
const TAKES_LIST = /^(?:i?contains-(?:all|any)|set-equals)$/;
const KEEPS_SPACES = /^(?:(?:is|contains)-json|llm-rubric)$/;

/**
 * An `__expected` cell, `[not-]type[(threshold)][:value]`, as a written grader. Any other text is the exact answer,
 * and an empty cell is no grader.
 */
export function parseCell(text: string): JsonObject | undefined {
  const cell = text.trim();
  if (cell === '') return undefined;
  return parseTyped(text) ?? { type: typeOfPlain(cell), value: cell };
}

function typeOfPlain(cell: string): string {
  return isFileReference(cell) && isHookFile(cell) ? parseHookReference(cell, 'grader').language : 'equals';
}

function parseTyped(text: string): JsonObject | undefined {
  const [, not = '', written = '', threshold, value] = CELL.exec(text) ?? [];
  const type = SHORT_NAMES.get(written) ?? written;
  // An unsupported type is kept so that it is refused by name, not compared as text.
  if (!(typeNamed(type) || UNSUPPORTED.has(type)) || NOT_IN_CELLS.has(type)) return undefined;

  const grader = { type: not + type, ...(threshold !== undefined && { threshold: Number(threshold) }) };
  if (value === undefined) return threshold !== undefined || STANDS_ALONE.test(written) ? grader : undefined;
  if (type === 'cost' || type === 'latency') {
    const limit = value.trim() === '' ? Number.NaN : Number(value);
    return Number.isFinite(limit) ? { ...grader, threshold: limit } : { ...grader, ...(!threshold && { value }) };
  }
  if (TAKES_LIST.test(type)) return { ...grader, value: listIn(value.trim()) };
  return { ...grader, value: KEEPS_SPACES.test(type) ? value : value.trim() };
}

/** A template or a file is split once it is filled in, and a broken list is left for the check to explain. */
function listIn(value: string): string | string[] {
  const items = /\{[{%]|^file:\/\//.test(value) || CITATION.test(value) ? undefined : splitList(value);
  return items?.length ? items : value;
}
