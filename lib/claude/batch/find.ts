import type Anthropic from '@anthropic-ai/sdk';
import type { BatchRecord } from '../../../schemas/batch.ts';
import { type BatchContext, type Batches, REPEATABLE, resultsOf } from './service.ts';

const CLOCK_SKEW_MS = 10 * 60_000;

/** Nothing promises that a batch is listed at once, least of all a large one. */
const LISTING_DELAY = { ms: 10_000, msPerByte: 0.001 };

export function countRequests({ request_counts }: Anthropic.Messages.MessageBatch): number {
  const { processing, succeeded, errored, canceled, expired } = request_counts;
  return processing + succeeded + errored + canceled + expired;
}

/**
 * Looks for a batch whose id was never recorded. One of the same size and time is only a candidate, since its
 * `custom_id`s cannot be read until it ends. The batch is lost when no candidate is left.
 */
export async function findBatch(
  context: BatchContext,
  batches: Batches,
  record: BatchRecord,
  knownIds: string[],
): Promise<BatchRecord> {
  const isOverdue = Date.now() > record.createdAt + LISTING_DELAY.ms + record.bytes * LISTING_DELAY.msPerByte;
  const foreignIds = [...record.foreignIds];
  let hasCandidates = false;
  for await (const batch of batches.list({ limit: 1000 }, REPEATABLE)) {
    if (Date.parse(batch.created_at) < record.createdAt - CLOCK_SKEW_MS) break;
    if (countRequests(batch) !== record.requests || [...knownIds, ...foreignIds].includes(batch.id)) continue;
    if (batch.processing_status !== 'ended') hasCandidates = true;
    else if (await carriesNonce(context, batch.id, record.nonce)) return { ...record, id: batch.id };
    else foreignIds.push(batch.id);
  }
  return { ...record, foreignIds, state: isOverdue && !hasCandidates ? 'lost' : 'open' };
}

async function carriesNonce(context: BatchContext, id: string, nonce: string): Promise<boolean> {
  for await (const { custom_id } of resultsOf(context, id)) return custom_id.startsWith(nonce);
  return false;
}
