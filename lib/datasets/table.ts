import { count, quote } from '../text.ts';
import { knownSpelling } from './columns.ts';
import type { Entry } from './format.ts';

export type Row = { line: number; cells: string[]; problem?: string };

/** How many rows are examined to find the header. */
export const SAMPLE_ROWS = 50;

function isFilled(cell: string): boolean {
  return cell.trim() !== '';
}

export function isBlank({ cells, problem }: Row): boolean {
  return problem === undefined && !cells.some(isFilled);
}

function widthOf({ cells }: Row): number {
  return cells.filter(isFilled).length;
}

export function knownCount({ cells }: Row, expected: readonly string[]): number {
  return cells.filter((cell) => cell.length < 200 && knownSpelling(cell, expected) !== undefined).length;
}

/** The header among a table's first rows. What stands above it is a title; with no header, the table is empty. */
export function findHeader<R extends Row>(sample: R[], expected: readonly string[]): R | undefined {
  const rows = sample.filter((row) => !isBlank(row));
  let best: R | undefined;
  let mostKnown = 0;
  let widest = 0;
  for (const row of rows) {
    const known = knownCount(row, expected);
    // One known name may be chance: "output" could be a value. It counts only in a row wider than all above it.
    if (known > mostKnown && (known > 1 || widthOf(row) > widest)) [best, mostKnown] = [row, known];
    // Once a header is in sight, a later row like it is data, or a header repeated.
    if (best && widthOf(best) > 1 && isNamesOnly(best)) break;
    widest = Math.max(widest, widthOf(row));
  }
  return best ?? headerUnderTitle(rows) ?? rows[0];
}

function isNamesOnly({ cells }: Row): boolean {
  return !cells.some((cell) => /^\s*\d|:\s*$/.test(cell));
}

/** With no known name to go by, only a plain title is passed over: lone cells above an even table. */
function headerUnderTitle<R extends Row>(rows: R[]): R | undefined {
  const index = rows.findIndex((row) => widthOf(row) > 1);
  const [header, title] = [rows[index], rows[index - 1]];
  if (!header || !title || !isNamesOnly(header)) return undefined;
  const body = rows.slice(index + 1);
  const isEven = body.length > 0 && body.every(({ cells }) => cells.length === header.cells.length);
  const isSetApart = header.line > title.line + 1 || title.cells.length > 1 || /\s/.test(title.cells.join('').trim());
  return isEven && isSetApart ? header : undefined;
}

export function entryOf({ line, cells, problem }: Row, columns: string[]): Entry {
  if (problem !== undefined) return { line, problem };
  if (cells.length !== columns.length) {
    const fix = cells.length > columns.length ? 'Put double quotes around' : 'Add the missing cells, or quote';
    return {
      line,
      problem: `the row has ${count(cells.length, 'cell')} and the header has ${columns.length}. ${fix} any cell that holds the delimiter or a line break.`,
    };
  }

  let fields: Record<string, string> = {};
  for (let index = 0; index < columns.length; index++) {
    const name = columns[index];
    const cell = cells[index] ?? '';
    // Assigning to "__proto__" would lose the cell; a computed key makes it a field like any other.
    if (name === '__proto__') fields = { ...fields, [name]: cell };
    else if (name) fields[name] = cell;
    else if (isFilled(cell) && !isRowNumber(cell, index)) {
      return { line, problem: `${quote(cell)} is in column ${index + 1}, which has no name. Name it in the header.` };
    }
  }
  return { line, fields };
}

/** pandas and R write row numbers in a first column with no name. */
function isRowNumber(cell: string, index: number): boolean {
  return index === 0 && /^\d+$/.test(cell);
}
