import pLimit from 'p-limit';
import type { Run } from '../../schemas/run.ts';
import { resultsOf } from '../run/results.ts';
import { JournalWriter } from '../store/journal-writer.ts';
import { keys } from '../store/layout.ts';
import { readPlan, readShard } from '../store/runs.ts';
import { writeShardTables } from '../store/shard-tables.ts';
import type { Store } from '../store/store.ts';
import { readStops } from './stops.ts';

/** Records as skipped each result that a stopped candidate never reached. No stage may be at work on the run. */
export async function recordSkips(store: Store, run: Run): Promise<void> {
  const stopped = [...(await readStops(store, run.id)).keys()];
  if (stopped.length === 0) return;
  const plan = await readPlan(store, run.id);
  const skip = { status: 'skipped', score: null, reason: null, judgeCostUsd: 0, reusedCalls: 0 } as const;

  await pLimit(4).map([...Array(run.shards).keys()], async (shard) => {
    const cases = await readShard(store, run.id, shard);
    const writer = await JournalWriter.open(store, keys.journal(run.id, shard));
    const { journal } = writer;
    const missing = cases.flatMap((item) => resultsOf(plan, item, stopped)).filter((one) => !journal.verdictOf(one));
    await Promise.all(
      missing.map((result) => writer.append({ type: 'verdict', result, session: run.session, ...skip, grades: [] })),
    ).finally(() => writer.close());
    const results = cases.flatMap((item) => resultsOf(plan, item));
    if (missing.length > 0) await writeShardTables(store, run, { shard, results, journal });
  });
}
