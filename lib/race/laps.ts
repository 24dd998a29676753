import { LRUCache } from 'lru-cache';
import type { ResultId } from '../../schemas/journal.ts';
import type { Plan } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import { isSameCandidate, resultsOf } from '../run/results.ts';
import { type Lap, sumOf } from '../statistics/race.ts';
import { Journal } from '../store/journal.ts';
import { keys } from '../store/layout.ts';
import { readShard } from '../store/runs.ts';
import type { Store } from '../store/store.ts';

/** What one candidate has done in one shard. */
export interface Leg {
  /** Up to its first case that is not in yet. */
  laps: Lap[];
  cases: number;
  /** Whether it has errors from before a `resume`, which are to be tried again. */
  hasOldErrors: boolean;
}

/** A race looks at every shard in every round, and few of them have changed. Sizes are in laps. */
const known = new LRUCache<string, Leg[]>({
  maxSize: 2_000_000,
  sizeCalculation: (legs) => legs.reduce((sum, { laps }) => sum + laps.length, 1),
});

/** In the order of the plan's candidates. */
export async function readLegs(
  store: Store,
  run: Run,
  plan: Plan,
  { shard, journalBytes }: { shard: number; journalBytes: number },
): Promise<Leg[]> {
  const name = `${run.id}/${run.session}/${shard}/${journalBytes}`;
  const legs = known.get(name) ?? (await legsInJournal(store, run, plan, shard));
  known.set(name, legs);
  return legs;
}

async function legsInJournal(store: Store, run: Run, plan: Plan, shard: number): Promise<Leg[]> {
  const journal = await Journal.read(store, keys.journal(run.id, shard));
  const resultsByCase = (await readShard(store, run.id, shard)).map((item) => resultsOf(plan, item));
  return plan.candidates.map((candidate): Leg => {
    const own = resultsByCase
      .map((results) => results.filter((result) => isSameCandidate(result, candidate)))
      .filter((results) => results.length > 0);
    const firstGap = own.findIndex((results) => results.some((result) => !journal.verdictOf(result)));
    const verdicts = own.flat().map((result) => journal.verdictOf(result));
    return {
      laps: own
        .slice(0, firstGap < 0 ? undefined : firstGap)
        .map((results) => sumOf(results.map((result) => lapOf(journal, result)))),
      cases: own.length,
      hasOldErrors: verdicts.some((verdict) => verdict?.status === 'error' && verdict.session !== run.session),
    };
  });
}

function lapOf(journal: Journal, result: ResultId): Lap {
  const status = journal.verdictOf(result)?.status;
  const generation = journal.outputOf(result);
  // A call that failed outright has no cost to know.
  const costUsd = generation?.costUsd ?? (generation?.error === null ? null : 0);
  return {
    passed: Number(status === 'pass'),
    failed: Number(status === 'fail'),
    errors: Number(status === 'error'),
    ungraded: Number(status === 'ungraded'),
    costUsd: status === 'ungraded' && costUsd !== null ? 0 : costUsd,
  };
}
