import type { BatchRecord } from '../../../schemas/batch.ts';
import type { MessageRequest } from '../../../schemas/messages.ts';
import { Journal } from '../../store/journal.ts';
import { keys } from '../../store/layout.ts';
import { refreshTables } from '../../store/shard-tables.ts';
import { committedUsd, sumTallies } from '../../store/tally.ts';
import { withViews } from '../../store/views.ts';
import { sumBy } from '../../sum.ts';
import { mostCostUsd, outOfBudget, type Rates, type Reservation, shrinkToFit } from '../budget.ts';
import { type Lengths, ReplyLengths } from '../reply-lengths.ts';
import type { BatchContext } from './service.ts';
import { readWanted, type ShardCall } from './wanted.ts';

const LENGTHS_SQL = `SELECT purpose, model, prompt, CASE WHEN purpose = 'generate' THEN candidate_model END AS label,
  count(output_tokens) AS replies, coalesce(max(output_tokens), 0) AS longestTokens FROM calls GROUP BY ALL`;

/** Takes the most that a call can cost from what is left. Undefined for a call that must wait for a later batch. */
export type Purse = (call: ShardCall) => Promise<Reservation | undefined>;

/** What one round of batches may spend. It raises the halt if that cannot cover a single call. */
export async function openPurse(context: BatchContext, batches: BatchRecord[]): Promise<Purse> {
  const { store, run, prices, halt } = context;
  const { budgetUsd } = run.settings;
  if (budgetUsd === null) return async ({ request }) => ({ request, usd: 0 });

  const rates = { tier: 'batch', prices } as const;
  let freeUsd = budgetUsd - (await usedUsd(context, batches));
  const isTight = (await wantedUsd(context, rates)) > freeUsd;
  const lengths = new ReplyLengths(
    isTight ? await withViews(store, [run], ['calls'], (database) => database.rows<Lengths>(LENGTHS_SQL)) : [],
  );

  const takeTheRest = async (request: MessageRequest, { shard, key }: ShardCall): Promise<Reservation | undefined> => {
    const journal = await Journal.read(store, keys.journal(run.id, shard));
    return shrinkToFit(request, freeUsd, rates, journal.clippedAt(key));
  };
  let isFirst = true;
  return async (call) => {
    const request = lengths.trim(call.payer, call.request);
    const usd = mostCostUsd(request, rates) ?? Number.NaN;
    if (!(usd <= freeUsd) && !isFirst) return undefined;
    const reservation = usd <= freeUsd ? { request, usd } : await takeTheRest(request, call);
    if (!reservation) throw halt.raise(outOfBudget(request, rates));
    freeUsd -= reservation.usd;
    isFirst = false;
    return reservation;
  };
}

async function usedUsd({ store, run }: BatchContext, batches: BatchRecord[]): Promise<number> {
  const tallies = await refreshTables(store, run);
  const acceptedThenLost = batches.filter(({ state, id }) => state === 'lost' && id !== null);
  return committedUsd(sumTallies(tallies.values())) + sumBy(acceptedThenLost, ({ reservedUsd }) => reservedUsd);
}

async function wantedUsd({ store, run }: BatchContext, rates: Rates): Promise<number> {
  let usd = 0;
  for await (const { request } of readWanted(store, run.id)) usd += mostCostUsd(request, rates) ?? 0;
  return usd;
}
