import { NotFoundError } from '@anthropic-ai/sdk';
import type { BatchProgress, BatchRecord } from '../../../schemas/batch.ts';
import { recordResults } from './collect.ts';
import { findBatch } from './find.ts';
import { readBatches, readOpenBatches, saveBatch } from './records.ts';
import { type BatchContext, type Batches, REPEATABLE, withBatches } from './service.ts';

/** Asks after each open batch. With `cancel`, those still running are cancelled too. */
export async function pollBatches(context: BatchContext, cancel: boolean): Promise<BatchProgress> {
  const { store, run } = context;
  const progress: BatchProgress = { ended: [], running: 0, requests: 0 };
  for (const open of await readOpenBatches(store, run.id)) {
    const record = open.id === null ? await find(context, open) : open;
    const { id } = record;
    const status = id === null ? record.state : await withBatches(context, (batches) => statusOf(batches, id, cancel));
    if (status === 'lost') {
      await recordResults(context, record, new Map());
      await saveBatch(store, run.id, { ...record, state: 'lost' });
    } else if (status === 'ended') {
      progress.ended.push(record.nonce);
    } else {
      progress.running += 1;
      progress.requests += record.requests;
    }
  }
  return progress;
}

async function find(context: BatchContext, record: BatchRecord): Promise<BatchRecord> {
  const { store, run } = context;
  const knownIds = (await readBatches(store, run.id)).map(({ id }) => id).filter((id) => id !== null);
  const found = await withBatches(context, (batches) => findBatch(context, batches, record, knownIds));
  await saveBatch(store, run.id, { ...found, state: 'open' });
  return found;
}

async function statusOf(batches: Batches, id: string, cancel: boolean): Promise<'running' | 'ended' | 'lost'> {
  try {
    const { processing_status, archived_at } = await batches.retrieve(id, undefined, REPEATABLE);
    if (archived_at) return 'lost';
    // It may end between the two requests, and then cannot be cancelled; the next poll sees to either case.
    if (cancel && processing_status === 'in_progress') await batches.cancel(id, undefined, REPEATABLE).catch(() => {});
    return processing_status === 'ended' ? 'ended' : 'running';
  } catch (error) {
    if (error instanceof NotFoundError) return 'lost';
    throw error;
  }
}
