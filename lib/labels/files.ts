import { randomBytes } from 'node:crypto';
import pLimit from 'p-limit';
import type { Run } from '../../schemas/run.ts';
import { contentHash } from '../hash.ts';
import { keys } from '../store/layout.ts';
import { readJson, type Store, writeJson } from '../store/store.ts';

/** Labels belong to a pipeline, since another may use the same case ids, and simulated ones never meet real ones. */
export type LabelScope = Pick<Run, 'pipeline' | 'simulated'>;

type Kind = 'given' | 'agreement';

let lastWrittenMs = 0;

function folderOf({ pipeline, simulated }: LabelScope, kind: Kind): string {
  return `${keys.labels}/${simulated ? 'simulated' : 'real'}/${contentHash(pipeline)}/${kind}`;
}

/** Each write is a file of its own, so that two people at work never share one. Names sort by age. */
export function addRecords<T>(store: Store, scope: LabelScope, kind: Kind, records: T[]): Promise<void> {
  lastWrittenMs = Math.max(Date.now(), lastWrittenMs + 1);
  return writeJson(store, `${folderOf(scope, kind)}/${lastWrittenMs}-${randomBytes(4).toString('hex')}.json`, records);
}

/** Oldest first. */
export async function readRecords<T>(store: Store, scope: LabelScope, kind: Kind): Promise<T[]> {
  const folder = folderOf(scope, kind);
  const names = (await store.children(folder)).filter((name) => name.endsWith('.json'));
  const files = await pLimit(32).map(names, (name) => readJson<T[]>(store, `${folder}/${name}`));
  return files.flatMap((records) => records ?? []);
}
