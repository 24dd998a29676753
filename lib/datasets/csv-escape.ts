import { startsFormula } from '../text.ts';
import type { CsvRow } from './csv-rows.ts';

/**
 * Marks a row written by `appendRecords` whose cells would not otherwise read back the same. Only such a row loses
 * the apostrophe before a formula, so text that someone typed with one is left alone.
 */
export const ESCAPED_COLUMN = '__escaped';

const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;

export function isFormula(cell: string): boolean {
  return startsFormula(cell) && !NEGATIVE_NUMBER.test(cell);
}

function isGuarded(cell: string): boolean {
  return isFormula(cell.replace(/^'+/, ''));
}

export function needsEscaping(cells: string[]): boolean {
  return cells.some((cell) => isFormula(cell) || cell.includes('\r\n')) || cells.join('').trim() === '';
}

export function escapeCell(cell: string): string {
  return isGuarded(cell) ? `'${cell}` : cell;
}

/** The text that a row's cells stand for. */
export function cellsOf({ cells, line, lastLine, endsInCrlf }: CsvRow, isEscaped: boolean): string[] {
  if (isEscaped) return cells.map((cell) => (cell.startsWith("'") && isGuarded(cell) ? cell.slice(1) : cell));
  // A checkout on Windows changes the line ends inside cells along with those between rows.
  return endsInCrlf && lastLine > line ? cells.map((cell) => cell.replaceAll('\r\n', '\n')) : cells;
}
