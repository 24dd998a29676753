import { LRUCache } from 'lru-cache';
import type { Run } from '../../schemas/run.ts';
import { keys } from '../store/layout.ts';
import { statusOf } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { OpenRun } from './open-run.ts';

interface Held {
  version: string;
  opening: Promise<OpenRun>;
  /** Settles when every request that was given this run has finished with it. */
  idle: Promise<unknown>;
}

/** The last few runs looked at. One is opened afresh when more of it has been written. */
export class OpenRuns {
  private readonly held = new LRUCache<string, Held>({
    max: 4,
    dispose: ({ idle, opening }) => void idle.then(async () => (await opening).close()).catch(() => {}),
  });

  constructor(private readonly store: Store) {}

  async use<T>(run: Run, work: (open: OpenRun) => Promise<T>): Promise<T> {
    const version = await this.versionOf(run);
    let held = this.held.get(run.id);
    if (held?.version !== version) {
      held = { version, opening: OpenRun.open(this.store, run), idle: Promise.resolve() };
      this.held.set(run.id, held);
      held.opening.catch(() => this.held.delete(run.id));
    }
    const working = held.opening.then(work);
    held.idle = Promise.allSettled([held.idle, working]).then(() => {});
    return working;
  }

  close(): void {
    this.held.clear();
  }

  private async versionOf(run: Run): Promise<string> {
    const tallies = run.status === 'running' ? await this.store.files(keys.tallies(run.id)) : [];
    const lastWriteMs = tallies.reduce((latest, { modifiedMs }) => Math.max(latest, modifiedMs), 0);
    return [statusOf(run), run.session, tallies.length, lastWriteMs].join();
  }
}
