import { extname } from 'node:path';
import type { JsonObject } from '../../schemas/json.ts';
import { InputError } from '../errors.ts';
import { shownPath } from './text.ts';

export type Source = { file: string; sheet?: string; expectedColumns: readonly string[] };

/** A record, or the reason why the text at that line is not one. */
export type Entry = { line: number; fields: JsonObject } | { line: number; problem: string };

export type Format = {
  isTabular: boolean;
  /** Yields in batches, since an `await` for each record in each layer would cost more than the parsing. */
  read(source: Source): AsyncIterable<Iterable<Entry>>;
  /** The file's text with the records added. A format that cannot be edited in place has none. */
  append?(text: string, records: JsonObject[], file: string): string | Promise<string>;
};

const FORMATS: Record<string, () => Promise<{ format: Format }>> = {
  '.csv': () => import('./formats/csv.ts'),
  '.tsv': () => import('./formats/csv.ts'),
  '.json': () => import('./formats/json.ts'),
  '.jsonl': () => import('./formats/jsonl.ts'),
  '.ndjson': () => import('./formats/jsonl.ts'),
  '.yaml': () => import('./formats/yaml.ts'),
  '.yml': () => import('./formats/yaml.ts'),
  '.xlsx': () => import('./formats/xlsx.ts'),
  '.parquet': () => import('./formats/parquet.ts'),
};

export async function formatOf(file: string): Promise<Format> {
  const load = FORMATS[extname(file).toLowerCase()];
  if (load) return (await load()).format;
  const known = Object.keys(FORMATS).join(', ');
  throw new InputError(`${shownPath(file)} is not in a known dataset format. Save it as one of: ${known}.`);
}
