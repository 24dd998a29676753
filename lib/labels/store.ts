import { hash } from 'node:crypto';
import type { Store } from '../store/store.ts';
import { addRecords, type LabelScope, readRecords } from './files.ts';

/** A person's grade of one output for one case, whichever run or candidate wrote it. */
export interface Label {
  case_id: string;
  /** The same as DuckDB's `sha256(output)`. */
  output_sha256: string;
  label: 'pass' | 'fail';
  note: string | null;
  labelled_at: string;
}

export interface NewLabel {
  caseId: string;
  /** The whole `output` of the result. */
  output: string;
  /** Null takes an earlier label back. */
  label: Label['label'] | null;
  note?: string;
}

type Entry = Omit<Label, 'label'> & Pick<NewLabel, 'label'>;

export interface Labels {
  all: Label[];
  find(caseId: string, output: string): Label | undefined;
}

const keyOf = (caseId: string, outputSha256: string): string => `${outputSha256}${caseId}`;

/** A later label replaces an earlier one. A run will do as the scope. */
export async function saveLabels(store: Store, scope: LabelScope, labels: NewLabel[]): Promise<void> {
  const entries = labels.map(
    ({ caseId, output, label, note }): Entry => ({
      case_id: caseId,
      output_sha256: hash('sha256', output),
      label,
      note: note || null,
      labelled_at: new Date().toISOString(),
    }),
  );
  if (entries.length > 0) await addRecords(store, scope, 'given', entries);
}

export async function readLabels(store: Store, scope: LabelScope): Promise<Labels> {
  const latest = new Map<string, Label>();
  for (const { label, ...entry } of await readRecords<Entry>(store, scope, 'given')) {
    const key = keyOf(entry.case_id, entry.output_sha256);
    if (label === null) latest.delete(key);
    else latest.set(key, { ...entry, label });
  }
  return { all: [...latest.values()], find: (caseId, output) => latest.get(keyOf(caseId, hash('sha256', output))) };
}
