import { stringify } from 'csv-stringify/sync';
import type { JsonObject } from '../../../schemas/json.ts';
import { InputError } from '../../errors.ts';
import { asText } from '../../json.ts';
import { quote } from '../../text.ts';
import { nameColumns } from '../columns.ts';
import { cellsOf, ESCAPED_COLUMN, escapeCell, isFormula, needsEscaping } from '../csv-escape.ts';
import { findLayout, isFullSample, type Layout, usualDelimiter } from '../csv-layout.ts';
import { type CsvRow, streamRows, takeRows } from '../csv-rows.ts';
import type { Entry, Format, Source } from '../format.ts';
import { lineEndOf, withLastLineEnded } from '../line-ends.ts';
import { type Line, readLines } from '../lines.ts';
import { entryOf, isBlank } from '../table.ts';
import { shownPath, splitLines } from '../text.ts';

export const format: Format = { isTabular: true, read, append };

async function* read({ file, expectedColumns }: Source): AsyncGenerator<Entry[]> {
  let start: Line[] = [];
  for await (const lines of readLines(file)) {
    start = start.concat(lines);
    if (isFullSample(start)) break;
  }
  const layout = findLayout(start, file, expectedColumns);
  if (!layout) return;

  for await (const rows of streamRows(readLines(file), layout.separators)) {
    yield rows.filter((row) => row.line > layout.header.line && !isBlank(row)).map(readerOf(layout));
  }
}

function readerOf({ columns }: Layout): (row: CsvRow) => Entry {
  const mark = columns.indexOf(ESCAPED_COLUMN);
  return (row) => {
    const cells = cellsOf(row, mark >= 0 && Boolean(row.cells[mark]));
    const entry = entryOf({ line: row.line, cells, problem: row.problem }, columns);
    if (mark >= 0 && 'fields' in entry) delete entry.fields[ESCAPED_COLUMN];
    return entry;
  };
}

function append(text: string, records: JsonObject[], file: string): string {
  const names = [...new Set(records.flatMap(Object.keys))];
  const lines = splitLines(withLastLineEnded(text)).map((line, index) => ({ number: index + 1, text: line }));
  const layout = findLayout(lines, file, names);
  const delimiter = layout?.delimiter ?? usualDelimiter(file);
  const present = layout?.columns ?? [];
  const lineEnd = lineEndOf(text);
  const write = (rows: string[][], end: string): string =>
    // Any delimiter is quoted, as a spreadsheet in another locale may split on it and find a formula behind.
    stringify(rows, { delimiter, record_delimiter: end, quoted_match: /^ |[\r\n,;\t|]/ });

  const textsOf = (record: JsonObject, columns: string[]): string[] =>
    columns.map((name) => (Object.hasOwn(record, name) ? asText(record[name] ?? '') : ''));
  const isEscaped = records.map((record) => needsEscaping(textsOf(record, names)));
  const added = names.filter((name) => !present.includes(name));
  for (const name of added) checkColumnName(name, file);
  if (isEscaped.includes(true) && !present.includes(ESCAPED_COLUMN)) added.push(ESCAPED_COLUMN);

  const columns = [...present, ...added];
  const rows = records.map((record, index) => {
    if (!isEscaped[index]) return textsOf(record, columns);
    return textsOf({ ...record, [ESCAPED_COLUMN]: 'yes' }, columns).map(escapeCell);
  });
  if (!layout) return write([columns, ...rows], lineEnd);
  return widened(lines, layout, added.length, write([added], '\n').slice(0, -1)) + write(rows, lineEnd);
}

/** Column names may come from traffic, and a header has no way to escape one. */
function checkColumnName(name: string, file: string): void {
  const place = shownPath(file);
  if (name !== '' && name !== ESCAPED_COLUMN && !isFormula(name) && nameColumns([name], [name], place)[0] === name)
    return;
  throw new InputError(`${place} cannot have a column named ${quote(name)}. Rename it, or keep the cases in JSONL.`);
}

/** The file with cells added at the end of each row, and every other character as it was. */
function widened(lines: Line[], { delimiter, separators, header }: Layout, count: number, headings: string): string {
  const endings = new Map<number, string>();
  for (const row of count > 0 ? takeRows(lines, separators, true).rows : []) {
    if (row.line === header.line) endings.set(row.lastLine, delimiter + headings);
    else if (row.line > header.line && !isBlank(row)) endings.set(row.lastLine, delimiter.repeat(count));
  }
  return lines.map(({ number, text }) => text.replace(/[\r\n]/, (end) => (endings.get(number) ?? '') + end)).join('');
}
