import { Journal } from './journal.ts';
import { keys } from './layout.ts';
import type { Store } from './store.ts';
import { readTallies, type StoredTally, sumTallies, type Tally } from './tally.ts';

/** The journals that have grown since their shard's tables and tally were written. */
export async function* journalsAhead(
  store: Store,
  runId: string,
  tallies: Map<number, StoredTally>,
): AsyncGenerator<[shard: number, journal: Journal]> {
  const sizes = new Map<number, number>();
  for (const { key, size } of await store.files(keys.journals(runId))) {
    const shard = Number(key.split('/').at(-2));
    sizes.set(shard, (sizes.get(shard) ?? 0) + size);
  }
  for (const [shard, bytes] of sizes) {
    if (bytes !== (tallies.get(shard)?.journalBytes ?? 0))
      yield [shard, await Journal.read(store, keys.journal(runId, shard))];
  }
}

/** How far a run has come, to the last line of its journals. */
export async function readProgress(store: Store, runId: string): Promise<Tally> {
  const stored = await readTallies(store, runId);
  const tallies = new Map<number, Tally>(stored);
  for await (const [shard, journal] of journalsAhead(store, runId, stored)) tallies.set(shard, journal.tally());
  return sumTallies(tallies.values());
}
