import { parse } from 'csv-parse/sync';
import { sumBy } from '../sum.ts';
import { MAX_RECORD_BYTES, MEGABYTE } from './limits.ts';
import type { Line } from './lines.ts';
import type { Row } from './table.ts';
import { countLineEnds } from './text.ts';

export type CsvRow = Row & { lastLine: number; endsInCrlf: boolean };

const LINE_ENDS = ['\r\n', '\n', '\r'];
const UNCLOSED = `a quote opens a cell and is not closed, or not within ${MAX_RECORD_BYTES / MEGABYTE} MB. Close it, and write each quote inside the cell twice.`;

function textOf(lines: Line[]): string {
  return lines.map((line) => line.text).join('');
}

function sizeOf(lines: Line[]): number {
  return sumBy(lines, (line) => line.text.length);
}

/** Every record, blank ones too, but for a last one whose quote is still open. Stray quotes are text. */
function parseLeniently(lines: Line[], delimiters: string[]): string[][] {
  return parse(textOf(lines), {
    delimiter: delimiters,
    record_delimiter: LINE_ENDS,
    relax_quotes: true,
    relax_column_count: true,
    skip_records_with_error: true,
  });
}

/** A quote left open runs on to the next quote in the file, and would swallow the rows between in silence. */
function hasRunawayQuote(cells: string[], lines: Line[], delimiters: string[]): boolean {
  if (!cells.some((cell) => cell.startsWith('"') && countLineEnds(cell) > 0)) return false;
  const strictly = { delimiter: delimiters, record_delimiter: LINE_ENDS, skip_records_with_error: true };
  return parse(textOf(lines), strictly).length !== 1;
}

/**
 * The complete rows in these lines, and the lines of a row that is still open. Parsing batch by batch, with the
 * lines at hand, is what lets reading go on at the line after an unclosed quote.
 */
export function takeRows(lines: Line[], delimiters: string[], isEnd: boolean): { rows: CsvRow[]; rest: Line[] } {
  const rows: CsvRow[] = [];
  let at = 0;
  const take = (cells: string[], own: Line[], problem?: string): void => {
    const line = own[0]?.number ?? 0;
    const endsInCrlf = (own.at(-1)?.text.endsWith('\n') ? own.at(-1) : own[0])?.text.endsWith('\r\n') ?? false;
    problem = own.find((each) => each.problem)?.problem ?? problem;
    rows.push({ line, cells, problem, lastLine: line + own.length - 1, endsInCrlf });
    at += own.length;
  };

  let reach = lines.length;
  while (at < lines.length) {
    const end = at + reach;
    let isRunaway = false;
    for (const cells of parseLeniently(lines.slice(at, end), delimiters)) {
      const span = lines[at]?.text.includes('"') ? cells.reduce((sum, cell) => sum + countLineEnds(cell), 1) : 1;
      const own = lines.slice(at, at + span);
      isRunaway = span > 1 && hasRunawayQuote(cells, own, delimiters);
      if (isRunaway) break;
      take(cells, own);
    }
    reach *= 2;
    if (!isRunaway && end < lines.length) continue;
    const mayYetClose = !isRunaway && !isEnd && sizeOf(lines.slice(at)) <= MAX_RECORD_BYTES;
    if (at === lines.length || mayYetClose) break;
    take([], lines.slice(at, at + 1), UNCLOSED);
    // Faults come in runs: starting small again keeps each from costing a parse of the whole batch.
    reach = 4;
  }
  return { rows, rest: lines.slice(at) };
}

export async function* streamRows(batches: AsyncIterable<Line[]>, delimiters: string[]): AsyncGenerator<CsvRow[]> {
  let waiting: Line[][] = [];
  let size = 0;
  let retryAt = 0;
  for await (const batch of batches) {
    waiting.push(batch);
    size += sizeOf(batch);
    if (size < retryAt) continue;
    const { rows, rest } = takeRows(waiting.flat(), delimiters, false);
    waiting = [rest];
    size = sizeOf(rest);
    // An open row is parsed again only once the text has doubled, which keeps a huge cell linear.
    retryAt = Math.min(size * 2, MAX_RECORD_BYTES);
    yield rows;
  }
  yield takeRows(waiting.flat(), delimiters, true).rows;
}
