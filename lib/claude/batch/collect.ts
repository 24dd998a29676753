import type Anthropic from '@anthropic-ai/sdk';
import type { BatchItem, BatchRecord } from '../../../schemas/batch.ts';
import type { CallFailure, FailureEntry, ReplyEntry } from '../../../schemas/journal.ts';
import { JournalWriter } from '../../store/journal-writer.ts';
import { keys } from '../../store/layout.ts';
import { indexReply } from '../../store/replies.ts';
import { readPart } from '../../store/runs.ts';
import { costOfMessage } from '../cost.ts';
import { diagnoseFailure, explainRefusal } from '../failures.ts';
import { countRequests } from './find.ts';
import { customId, saveBatch } from './records.ts';
import { type BatchContext, type Batches, REPEATABLE, resultsOf, withBatches } from './service.ts';

type BatchResult = Anthropic.Messages.MessageBatchResult;

/** Moves an ended batch's results into the journals of the shards that wanted them. Doing so twice is harmless. */
export async function collectBatch(context: BatchContext, nonce: string): Promise<void> {
  const { store, run, halt } = context;
  const record = await readPart<BatchRecord>(store, keys.batch(run.id, nonce));
  const results = await withBatches(context, (batches) => download(context, batches, record.id ?? ''));
  await recordResults(context, record, results);
  await saveBatch(store, run.id, { ...record, state: 'collected' });

  for (const result of results.values()) {
    const diagnosis = result.type === 'errored' && diagnoseFailure(failureOf(result));
    if (diagnosis && diagnosis.kind === 'refused') {
      throw halt.raise({ cause: 'refused', message: explainRefusal(diagnosis.failure, 'a batched request') });
    }
  }
}

/** A request with no result is noted as one to send again. */
export async function recordResults(
  context: BatchContext,
  { nonce }: BatchRecord,
  results: Map<string, BatchResult>,
): Promise<void> {
  const { store, run } = context;
  const items = await readPart<BatchItem[]>(store, keys.batchItems(run.id, nonce));
  const entriesByShard = new Map<number, (ReplyEntry | FailureEntry)[]>();
  for (const [at, item] of items.entries()) {
    const entries = entriesByShard.get(item.shard) ?? [];
    entries.push(entryOf(context, item, customId(nonce, at), results.get(customId(nonce, at))));
    entriesByShard.set(item.shard, entries);
  }

  for (const [shard, entries] of entriesByShard) {
    const writer = await JournalWriter.open(store, keys.journal(run.id, shard));
    try {
      await Promise.all(entries.map((entry) => writer.append(entry)));
      await Promise.all(entries.map((entry) => entry.type === 'reply' && indexReply(store, run.id, entry)));
    } finally {
      await writer.close();
    }
  }
}

async function download(context: BatchContext, batches: Batches, id: string): Promise<Map<string, BatchResult>> {
  const expected = countRequests(await batches.retrieve(id, undefined, REPEATABLE));
  const results = new Map<string, BatchResult>();
  for await (const { custom_id, result } of resultsOf(context, id)) {
    results.set(custom_id, result);
  }
  if (results.size < expected) throw new Error(`Only ${results.size} of the ${expected} results of ${id} arrived.`);
  return results;
}

function entryOf(
  { run, prices }: BatchContext,
  { key, payer, model, isShrunk }: BatchItem,
  callId: string,
  result: BatchResult | undefined,
): ReplyEntry | FailureEntry {
  const call = { callId, key, session: run.session };
  if (result?.type !== 'succeeded') {
    const { kind, failure } = diagnoseFailure(failureOf(result));
    return { type: 'failure', ...call, failure, transient: kind !== 'rejected' };
  }
  const { message } = result;
  const costUsd = costOfMessage(message, { model, tier: 'batch', prices });
  const entry: ReplyEntry = {
    type: 'reply',
    ...call,
    ...payer,
    model,
    tier: 'batch',
    message,
    costUsd,
    latencyMs: null,
    at: Date.now(),
  };
  return isShrunk && message.stop_reason === 'max_tokens' ? { ...entry, clipped: true } : entry;
}

function failureOf(result: BatchResult | undefined): CallFailure {
  const { type, message } =
    result?.type === 'errored'
      ? result.error.error
      : { type: result?.type ?? 'missing', message: 'The batch gave no reply to this request.' };
  return { status: null, type, message };
}
