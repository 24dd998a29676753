import type { Attempt, Campaign } from '../../schemas/improve.ts';
import { readProgress } from '../store/progress.ts';
import type { Store } from '../store/store.ts';
import { committedUsd, sumTallies, type Tally } from '../store/tally.ts';

/** The run of the best prompt so far. */
export function bestRunId({ baselineId, attempts }: Campaign): string {
  return attempts.findLast(({ verdict }) => verdict === 'kept')?.run_id ?? baselineId;
}

/** The attempts since the last one that was kept. */
export function setbacksOf({ attempts }: Campaign): Attempt[] {
  return attempts.slice(attempts.findLastIndex(({ verdict }) => verdict === 'kept') + 1);
}

export async function totalOf(store: Store, { baselineId, attempts }: Campaign): Promise<Tally> {
  const runIds = [baselineId, ...attempts.flatMap(({ run_id }) => run_id ?? [])];
  return sumTallies(await Promise.all(runIds.map((runId) => readProgress(store, runId))));
}

/** Null with no budget. */
export async function budgetLeft(store: Store, campaign: Campaign): Promise<number | null> {
  return campaign.budgetUsd === null ? null : campaign.budgetUsd - committedUsd(await totalOf(store, campaign));
}
