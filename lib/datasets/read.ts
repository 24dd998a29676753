import type { JsonObject } from '../../schemas/json.ts';
import { InputError } from '../errors.ts';
import { matchingFiles, splitSheet } from './files.ts';
import { formatOf } from './format.ts';
import { shownPath } from './text.ts';

export type DatasetRecord = {
  fields: JsonObject;
  /** For messages: "cases.csv:12". */
  origin: string;
  /** Absolute. */
  file: string;
  /** It is a row under a header: CSV, TSV, xlsx or Parquet. */
  isTabular: boolean;
};

type ReadOptions = {
  /** Names that the header probably holds. They help to find it, and settle its spelling. */
  expectedColumns?: string[];
  /** Given this, a broken record is reported and skipped. Without it, one is an error. */
  onBrokenRecord?: (problem: string) => void;
};

/** The records of a file, or of a glob's files in order of name. `book.xlsx#Name` picks a sheet. */
export async function* readDataset(reference: string, options: ReadOptions = {}): AsyncIterable<DatasetRecord> {
  const { expectedColumns = [], onBrokenRecord = refuse } = options;
  const { path, sheet } = splitSheet(reference);
  for (const file of await matchingFiles(path)) {
    const { read, isTabular } = await formatOf(file);
    const shown = shownPath(file) + (sheet ? `#${sheet}` : '');
    for await (const entries of read({ file, sheet, expectedColumns })) {
      for (const entry of entries) {
        const origin = `${shown}:${entry.line}`;
        if ('problem' in entry) onBrokenRecord(`${origin}: ${entry.problem}`);
        else yield { fields: entry.fields, origin, file, isTabular };
      }
    }
  }
}

function refuse(problem: string): never {
  throw new InputError(problem);
}
