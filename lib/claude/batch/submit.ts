import { randomBytes } from 'node:crypto';
import type { BatchItem, BatchRecord } from '../../../schemas/batch.ts';
import { keys } from '../../store/layout.ts';
import { writeJson } from '../../store/store.ts';
import { sumBy } from '../../sum.ts';
import { diagnose } from '../failures.ts';
import { splitBetas } from '../outgoing.ts';
import { openPurse } from './purse.ts';
import { customId, readBatches, saveBatch } from './records.ts';
import { type BatchContext, withBatches } from './service.ts';
import { readWanted, type ShardCall } from './wanted.ts';

const MOST_REQUESTS = 100_000;

/** Half of the API's limit, as the body is held in memory more than once. */
const MOST_BYTES = 128_000_000;

interface Packed extends ShardCall {
  reservedUsd: number;
  isShrunk: boolean;
}

interface Pack {
  calls: Packed[];
  bytes: number;
  headers: Record<string, string>;
}

/** Sends the calls that the shards are waiting for, in as few batches as the limits allow. Returns how many a budget held back. */
export async function submitWanted(context: BatchContext): Promise<number> {
  const { store, run } = context;
  const batches = await readBatches(store, run.id);
  // An earlier attempt got this far. Whatever it left out is wanted again once its batches are in.
  if (batches.some(({ state }) => state === 'open')) return 0;

  const reserve = await openPurse(context, batches);
  // Betas hold for a whole batch, so each set of them has batches of its own.
  const packs = new Map<string, Pack>();
  let heldBack = 0;
  for await (const call of readWanted(store, run.id)) {
    const fit = await reserve(call);
    if (!fit) {
      heldBack += 1;
      continue;
    }

    const size = Buffer.byteLength(JSON.stringify(fit.request));
    const betas = String(call.request.betas ?? '');
    let pack = packs.get(betas);
    if (!pack || pack.calls.length === MOST_REQUESTS || pack.bytes + size > MOST_BYTES) {
      if (pack) await submit(context, pack);
      pack = { calls: [], bytes: 0, headers: splitBetas(call.request).headers };
      packs.set(betas, pack);
    }
    pack.calls.push({ ...call, request: fit.request, reservedUsd: fit.usd, isShrunk: fit.request !== call.request });
    pack.bytes += size;
  }
  for (const pack of packs.values()) await submit(context, pack);
  await store.remove(keys.allWanted(run.id));
  return heldBack;
}

async function submit(context: BatchContext, { calls: packed, bytes, headers }: Pack): Promise<void> {
  const { store, run, halt } = context;
  halt.throwIfRaised();
  const nonce = randomBytes(12).toString('hex');
  const items = packed.map(({ key, payer, shard, request, isShrunk }): BatchItem => {
    return { key, payer, shard, model: request.model, isShrunk };
  });
  const record: BatchRecord = {
    nonce,
    id: null,
    requests: packed.length,
    bytes,
    createdAt: Date.now(),
    reservedUsd: sumBy(packed, ({ reservedUsd }) => reservedUsd),
    foreignIds: [],
    state: 'open',
  };
  await writeJson(store, keys.batchItems(run.id, nonce), items);
  await saveBatch(store, run.id, record);

  const requests = packed.map(({ request }, at) => ({
    custom_id: customId(nonce, at),
    params: splitBetas(request).body,
  }));
  const id = await withBatches(context, async (batches) => {
    try {
      return (await batches.create({ requests }, { headers })).id;
    } catch (error) {
      // The API has no idempotency key, so a batch that may have been accepted is looked for, never just sent again.
      if (mayHaveBeenAccepted(error)) return null;
      await store.remove(keys.batch(run.id, nonce));
      throw error;
    }
  });
  await saveBatch(store, run.id, { ...record, id: id ?? null });
}

function mayHaveBeenAccepted(error: unknown): boolean {
  const { mayHaveArrived, failure } = diagnose(error);
  return mayHaveArrived || (failure.status !== null && failure.status >= 500 && failure.status !== 529);
}
