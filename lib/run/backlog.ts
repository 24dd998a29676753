import type { Run } from '../../schemas/run.ts';
import type { Backlog, PendingShard } from '../../schemas/shard.ts';
import { readOpenBatches } from '../claude/batch/records.ts';
import { readShardIndex } from '../store/runs.ts';
import { refreshTables } from '../store/shard-tables.ts';
import type { Store } from '../store/store.ts';
import { committedUsd, emptyTally, sumTallies, type Tally } from '../store/tally.ts';

/** At some 25 events a shard, this keeps a workflow's history near a tenth of Temporal's limit. */
const SHARDS_IN_A_PAGE = 200;

/** What is left of a run, read from the store alone. */
export async function readBacklog(store: Store, run: Run): Promise<Backlog> {
  const tallies = await refreshTables(store, run);
  const { shards } = await readShardIndex(store, run.id);
  const pending = shards.flatMap((size, shard) => {
    const tally = tallies.get(shard) ?? { ...emptyTally(), session: 0 };
    const isDone = tally.done === size.results && (tally.errors === 0 || tally.session === run.session);
    return isDone ? [] : [{ shard, ...size, committedUsd: committedUsd(tally) }];
  });
  const hasOpenBatches = (await readOpenBatches(store, run.id)).length > 0;
  return { ...backlogOf(run, pending, tallies.values()), hasOpenBatches };
}

/** The first page of the pending shards, and the money that is left for them. */
export function backlogOf(run: Run, pending: PendingShard[], tallies: Iterable<Tally>): Backlog {
  const { budgetUsd, earlyStop } = run.settings;
  return {
    shards: pending.slice(0, SHARDS_IN_A_PAGE),
    laterShards: Math.max(0, pending.length - SHARDS_IN_A_PAGE),
    totalShards: run.shards,
    freeUsd: budgetUsd === null ? null : budgetUsd - committedUsd(sumTallies(tallies)),
    hasOpenBatches: false,
    isRace: earlyStop,
  };
}
