import { extname } from 'node:path';
import { InputError } from '../errors.ts';
import { nameColumns } from './columns.ts';
import { type CsvRow, takeRows } from './csv-rows.ts';
import type { Line } from './lines.ts';
import { findHeader, isBlank, knownCount, SAMPLE_ROWS } from './table.ts';
import { shownPath } from './text.ts';

export type Layout = {
  delimiter: string;
  /** What may stand between cells: the delimiter, and in a file typed as "a, b" also the delimiter and a space. */
  separators: string[];
  header: CsvRow;
  columns: string[];
};
type Reading = Omit<Layout, 'columns'> & { merits: number[] };

const DELIMITERS = [',', ';', '\t', '|'];
/** Enough of a line to show its shape, without parsing megabytes once for each delimiter. */
const SAMPLE_CHARS = 256 * 1024;

export function usualDelimiter(file: string): string {
  return extname(file).toLowerCase() === '.tsv' ? '\t' : ',';
}

/** Finds the delimiter and the header from a file's first lines. Undefined for a file with nothing in it. */
export function findLayout(lines: Line[], file: string, expected: readonly string[]): Layout | undefined {
  const declared = /^"?sep=([^"\r\n])"?[,;\t]*\s*$/i.exec(lines[0]?.text ?? '')?.[1];
  const sample = sampleOf(lines.slice(declared ? 1 : 0).filter(({ text }) => text !== ''));
  const delimiters = declared ? [declared] : [...new Set([usualDelimiter(file), ...DELIMITERS])];
  const [best] = delimiters.flatMap((delimiter) => readWith(delimiter, sample, expected) ?? []).sort(byMerit);
  if (!best) return undefined;

  const { delimiter, separators, header } = best;
  const place = `${shownPath(file)}:${header.line}`;
  if (header.problem) throw new InputError(`${place}: ${header.problem}`);
  return { delimiter, separators, header, columns: nameColumns(header.cells, expected, place) };
}

/** Whether these lines are all that `findLayout` would look at. */
export function isFullSample(lines: Line[]): boolean {
  return sampleOf(lines).length < lines.length || lines.some((line) => line.problem);
}

function sampleOf(lines: Line[]): Line[] {
  let [size, filled] = [0, 0];
  const end = lines.findIndex(({ text }) => {
    size += text.length;
    if (/[^\s,;|]/.test(text)) filled += 1;
    return filled > SAMPLE_ROWS || (filled > 1 && size > SAMPLE_CHARS);
  });
  return end < 0 ? lines : lines.slice(0, end);
}

function rowsOf(sample: Line[], separators: string[]): CsvRow[] {
  // The sample may stop inside a quoted cell, which is a fault only if that cell is in the header.
  const complete = takeRows(sample, separators, false).rows;
  return complete.every(isBlank) ? takeRows(sample, separators, true).rows : complete;
}

function readWith(delimiter: string, sample: Line[], expected: readonly string[]): Reading | undefined {
  const second = findHeader(rowsOf(sample, [delimiter]), expected)?.cells[1] ?? '';
  const separators = /^ \S(.*\S)?$/.test(second) ? [`${delimiter} `, delimiter] : [delimiter];
  const rows = rowsOf(sample, separators);
  const header = findHeader(rows, expected);
  if (!header) return undefined;

  const width = header.cells.length;
  const table = rows.filter((row) => row.line >= header.line && !isBlank(row));
  const evenness = table.filter(({ cells }) => cells.length === width).length / table.length;
  return { delimiter, separators, header, merits: [knownCount(header, expected), width > 1 ? evenness : 0, width] };
}

function byMerit(a: Reading, b: Reading): number {
  return b.merits.map((merit, index) => merit - (a.merits[index] ?? 0)).find((gap) => gap !== 0) ?? 0;
}
