import type { JsonObject } from '../../../schemas/json.ts';
import { InputError } from '../../errors.ts';
import type { Entry, Format, Source } from '../format.ts';
import { insertIntoList } from '../json-list.ts';
import { parseRecord } from '../json-record.ts';
import { countLineEnds, readText, shownPath } from '../text.ts';

export const format: Format = { isTabular: false, read, append };

type Span = { start: number; end: number };

async function* read(source: Source): AsyncGenerator<Iterable<Entry>> {
  const text = await readText(source.file);
  if (isList(text)) yield entriesOf(text, source.file);
  else yield* (await import('./yaml.ts')).format.read(source);
}

async function append(text: string, records: JsonObject[], file: string): Promise<string> {
  if (text.trim() === '') return `${JSON.stringify(records, null, 2)}\n`;
  if (!isList(text)) return (await import('./yaml.ts')).append(text, records, file);
  const last = [...itemsOf(text, file)].at(-1);
  return insertIntoList(text, last?.end ?? text.indexOf('[') + 1, records, last?.start);
}

/** A bare list is the usual shape, and the one that grows large. The YAML reader knows the others. */
function isList(text: string): boolean {
  return /^\s*\[/.test(text);
}

function* entriesOf(text: string, file: string): Generator<Entry> {
  let [line, counted] = [1, 0];
  for (const { start, end } of itemsOf(text, file)) {
    line += countLineEnds(text.slice(counted, start));
    counted = start;
    yield parseRecord(text.slice(start, end), line);
  }
}

/** Where each item of the list lies, so that it is parsed alone and has a line of its own in messages. */
function* itemsOf(text: string, file: string): Generator<Span> {
  const refuse = (at: number, problem: string): InputError =>
    new InputError(`${shownPath(file)}:${countLineEnds(text.slice(0, at)) + 1}: ${problem}`);
  const marks = /\\.|["[\]{},]/g;
  let from = text.indexOf('[') + 1;
  let depth = 0;
  let isInString = false;
  marks.lastIndex = from;
  for (const { 0: mark, index } of text.matchAll(marks)) {
    if (mark === '"') isInString = !isInString;
    if (isInString) continue;
    if (depth === 0 && (mark === ',' || mark === ']')) {
      const item = text.slice(from, index);
      if (item.trim() !== '') yield { start: index - item.trimStart().length, end: from + item.trimEnd().length };
      from = index + 1;
      if (mark === ',') continue;
      if (text.slice(from).trim() === '') return;
      throw refuse(index, 'the JSON list ends here, but the file goes on. Keep all the records in one list.');
    }
    if (mark === '[' || mark === '{') depth += 1;
    if (mark === ']' || mark === '}') depth -= 1;
  }
  const start = text.length - text.slice(from).trimStart().length;
  throw refuse(start, 'the JSON list is never closed. Look for a missing quote or bracket from here on.');
}
