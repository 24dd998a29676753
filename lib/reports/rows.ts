import type { Json, JsonObject } from '../../schemas/json.ts';
import { asText } from '../json.ts';
import { grid, type Screen } from '../terminal/screen.ts';
import { csvLines } from './spreadsheet.ts';

const MOST_TABLE_ROWS = 1000;
const HANDFUL = 16;

export interface Rows<Row = JsonObject> {
  columns: string[];
  chunks: AsyncIterable<Row[]>;
}

async function* json({ chunks }: Rows): AsyncGenerator<string> {
  let opening = '[';
  for await (const rows of handfuls(chunks)) {
    yield `${opening}\n${rows.map((row) => JSON.stringify(row)).join(',\n')}`;
    opening = ',';
  }
  yield opening === '[' ? '[]\n' : '\n]\n';
}

async function* csv({ columns, chunks }: Rows): AsyncGenerator<string> {
  yield csvLines([columns]);
  for await (const rows of handfuls(chunks)) yield csvLines(rows.map((row) => columns.map((column) => row[column])));
}

/** A write for each row is slow, and a whole chunk of very long rows would not fit in a string. */
async function* handfuls<Row>(chunks: AsyncIterable<Row[]>): AsyncGenerator<Row[]> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += HANDFUL) yield chunk.slice(at, at + HANDFUL);
  }
}

async function* table({ columns, chunks }: Rows, screen: Screen): AsyncGenerator<string> {
  const rows: string[][] = [];
  for await (const chunk of chunks) {
    rows.push(...chunk.map((row) => columns.map((column) => cellText(row[column]))));
    if (rows.length > MOST_TABLE_ROWS) break;
  }
  const ids = columns.flatMap((column, at) => (column === 'run_id' ? [at] : []));
  yield `${grid([columns, ...rows.slice(0, MOST_TABLE_ROWS)], screen, ids).join('\n')}\n`;
  if (rows.length > MOST_TABLE_ROWS)
    yield `These are the first ${MOST_TABLE_ROWS} rows; --csv and --json print them all.\n`;
}

function cellText(value: Json | undefined): string {
  if (typeof value === 'number' && !Number.isInteger(value))
    return String(Number(value.toPrecision(Math.abs(value) < 1e4 ? 6 : 12)));
  return value === null ? '' : asText(value);
}

/** The ways to print what a query returns. */
export const rowsAs = { json, csv, table };
