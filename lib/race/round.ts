import pLimit from 'p-limit';
import type { Candidate, Plan } from '../../schemas/plan.ts';
import type { Round } from '../../schemas/race.ts';
import type { Run } from '../../schemas/run.ts';
import type { PendingShard } from '../../schemas/shard.ts';
import { backlogOf } from '../run/backlog.ts';
import { type Runner, referee } from '../statistics/race.ts';
import { readPlan, readShardIndex } from '../store/runs.ts';
import { refreshTables } from '../store/shard-tables.ts';
import type { Store } from '../store/store.ts';
import { committedUsd, emptyTally } from '../store/tally.ts';
import { sumBy } from '../sum.ts';
import { type Leg, readLegs } from './laps.ts';
import { readStops, saveStop } from './stops.ts';

interface Entrant extends Runner {
  /** Its place in the plan. */
  at: number;
  candidate: Candidate;
  /** By shard. */
  legs: Leg[];
}

/** Stops the candidates that have lost, and says what the others do next. All that it knows comes from the store. */
export async function nextRound(store: Store, run: Run): Promise<Round> {
  const tallies = await refreshTables(store, run);
  const [plan, { shards }, stopped] = await Promise.all([
    readPlan(store, run.id),
    readShardIndex(store, run.id),
    readStops(store, run.id),
  ]);
  const legsByShard = await pLimit(4).map([...shards.keys()], (shard) =>
    readLegs(store, run, plan, { shard, journalBytes: tallies.get(shard)?.journalBytes ?? 0 }),
  );
  const entrants = entrantsOf(plan, legsByShard).filter(({ at }) => !stopped.has(at));

  const { stops, targets, leader } = referee(entrants, { bar: plan.gate.minPassRate ?? 0, repeats: plan.repeats });
  for (const [{ at, laps }, stop] of stops) {
    const rival = stop.cause === 'cost' && leader ? leader.candidate : null;
    await saveStop(store, run.id, at, { ...stop, after_cases: laps.length, rival });
  }

  const left = entrants.filter((entrant) => !stops.has(entrant));
  const duties = left.map((entrant) => ({ ...entrant, shards: shardsToRun(entrant, targets.get(entrant) ?? 0) }));
  const pending = shards.flatMap(({ bytes }, shard): PendingShard[] => {
    const due = duties.filter((duty) => duty.shards.has(shard));
    if (due.length === 0) return [];
    const results = sumBy(due, ({ legs }) => Number(legs[shard]?.cases) * plan.repeats);
    const tally = tallies.get(shard) ?? emptyTally();
    return [{ shard, results, bytes, committedUsd: committedUsd(tally), only: due.map(({ at }) => at) }];
  });
  return {
    ...backlogOf(run, pending, tallies.values()),
    standings: `${left.length} of ${plan.candidates.length} candidates left`,
  };
}

function entrantsOf(plan: Plan, legsByShard: Leg[][]): Entrant[] {
  return plan.candidates.map((candidate, at) => {
    const legs = legsByShard.flatMap((ofShard) => ofShard[at] ?? []);
    // Results are read in shuffled order, so those after a gap must wait: the quick ones are no fair sample.
    const firstGap = legs.findIndex(({ laps, cases }) => laps.length < cases);
    const laps = legs.slice(0, firstGap < 0 ? undefined : firstGap + 1).flatMap((leg) => leg.laps);
    return { at, candidate, legs, laps, cases: sumBy(legs, ({ cases }) => cases) };
  });
}

function shardsToRun({ legs }: Entrant, target: number): Set<number> {
  const shards = new Set<number>();
  let casesBefore = 0;
  for (const [shard, { laps, cases, hasOldErrors }] of legs.entries()) {
    if (hasOldErrors || (casesBefore < target && laps.length < cases)) shards.add(shard);
    casesBefore += cases;
  }
  return shards;
}
