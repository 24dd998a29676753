import type { Journal } from '../../lib/store/journal.ts';
import type { Store } from '../../lib/store/store.ts';
import { readTallies, sumTallies, type Tally } from '../../lib/store/tally.ts';

/** Each shard's progress: as the store has it, or sooner where this process is doing the work. */
export class ProgressBoard {
  private readonly shardsByRun = new Map<string, Map<number, Journal | Tally>>();

  constructor(private readonly store: Store) {}

  show(runId: string, shard: number, progress: Journal | Tally): void {
    this.shardsByRun.set(runId, (this.shardsByRun.get(runId) ?? new Map()).set(shard, progress));
  }

  async readStore(runId: string): Promise<void> {
    this.shardsByRun.set(runId, await readTallies(this.store, runId));
  }

  total(runId: string): Tally {
    const shards = [...(this.shardsByRun.get(runId)?.values() ?? [])];
    return sumTallies(shards.map((progress) => ('tally' in progress ? progress.tally() : progress)));
  }
}
