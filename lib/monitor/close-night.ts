import type { Night, OpenedNight, StoredNight } from '../../schemas/night.ts';
import type { Summary } from '../../schemas/summary.ts';
import { loadSummary } from '../analysis/summary.ts';
import { keys } from '../store/layout.ts';
import { readPart, readRun } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { nightsThrough, saveNight } from './nights.ts';

/** Stores the night that a `monitor` run graded, however the run came to its end. */
export async function closeNight(store: Store, summary: Summary): Promise<Night> {
  const night = await countsOf(store, summary);
  await saveNight(store, night);
  return judged(store, night);
}

/** The night as this run found it. The history may hold another run's for the same date. */
export async function nightOfRun(store: Store, runId: string): Promise<Night> {
  return judged(store, await countsOf(store, await loadSummary(store, await readRun(store, runId))));
}

async function countsOf(store: Store, { run_id, candidates: [traffic] }: Summary): Promise<StoredNight> {
  const { columns: _columns, ...sampled } = await readPart<OpenedNight>(store, keys.sampledNight(run_id));
  const { passed = 0, failed = 0, errors = 0, groups = [] } = traffic ?? {};
  const kinds = groups.map(({ column, value, passed, failed }) => ({ column, value, passed, failed }));
  return { ...sampled, run_id, passed, failed, errors, kinds };
}

async function judged(store: Store, night: StoredNight): Promise<Night> {
  return (await nightsThrough(store, night)).at(-1) as Night;
}
