import type { JsonObject } from '../../../schemas/json.ts';
import type { Entry, Format, Source } from '../format.ts';
import { parseRecord } from '../json-record.ts';
import { lineEndOf, withLastLineEnded } from '../line-ends.ts';
import { readLines } from '../lines.ts';

export const format: Format = { isTabular: false, read, append };

async function* read({ file }: Source): AsyncGenerator<Entry[]> {
  for await (const lines of readLines(file)) {
    // Trimming also drops the byte order marks left inside a log that was joined from several files.
    yield lines
      .filter(({ text, problem }) => problem || text.trim() !== '')
      .map(({ number, text, problem }) => (problem ? { line: number, problem } : parseRecord(text.trim(), number)));
  }
}

function append(text: string, records: JsonObject[]): string {
  const lineEnd = lineEndOf(text);
  return withLastLineEnded(text) + records.map((record) => JSON.stringify(record) + lineEnd).join('');
}
