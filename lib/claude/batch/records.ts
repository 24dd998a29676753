import type { BatchRecord } from '../../../schemas/batch.ts';
import { keys } from '../../store/layout.ts';
import { readPart } from '../../store/runs.ts';
import { type Store, writeJson } from '../../store/store.ts';

export async function readBatches(store: Store, runId: string): Promise<BatchRecord[]> {
  const files = await store.files(keys.batches(runId));
  return Promise.all(files.map(({ key }) => readPart<BatchRecord>(store, key)));
}

export async function readOpenBatches(store: Store, runId: string): Promise<BatchRecord[]> {
  return (await readBatches(store, runId)).filter(({ state }) => state === 'open');
}

export function saveBatch(store: Store, runId: string, batch: BatchRecord): Promise<void> {
  return writeJson(store, keys.batch(runId, batch.nonce), batch);
}

/** Valid and unique whatever the case ids are, and proof of whose batch it is. */
export function customId(nonce: string, position: number): string {
  return `${nonce}-${position}`;
}
