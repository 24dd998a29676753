import { keys } from './layout.ts';
import { type Store, unlessDamaged } from './store.ts';

/** How far a shard, or a whole run, has come. */
export interface Tally {
  generated: number;
  done: number;
  passed: number;
  errors: number;
  /** Calls answered by a stored reply. */
  reused: number;
  /** Calls paid for. */
  calls: number;
  spentUsd: number;
  /** Paid calls that `spentUsd` leaves out, because their price is unknown. */
  unpricedCalls: number;
  /** Reserved under a budget for calls whose reply never reached the journal. */
  possiblyBilledUsd: number;
}

/** Written after a shard's tables. */
export interface StoredTally extends Tally {
  /** The size of the journal that they were made from. */
  journalBytes: number;
  /** That of the error which has gone longest without another try. */
  session: number;
}

/** What counts against a budget. */
export function committedUsd(tally: Tally): number {
  return tally.spentUsd + tally.possiblyBilledUsd;
}

export function emptyTally(): Tally {
  return {
    generated: 0,
    done: 0,
    passed: 0,
    errors: 0,
    reused: 0,
    calls: 0,
    spentUsd: 0,
    unpricedCalls: 0,
    possiblyBilledUsd: 0,
  };
}

export function sumTallies(tallies: Iterable<Tally>): Tally {
  const total = emptyTally();
  const fields = Object.keys(total) as (keyof Tally)[];
  for (const tally of tallies) {
    for (const field of fields) total[field] += tally[field];
  }
  return total;
}

/** By shard. */
export async function readTallies(store: Store, runId: string): Promise<Map<number, StoredTally>> {
  const tallies = new Map<number, StoredTally>();
  for (const [name, content] of await store.readAll(keys.tallies(runId))) {
    const tally = unlessDamaged<StoredTally>(content);
    if (tally) tallies.set(Number.parseInt(name, 10), tally);
  }
  return tallies;
}
