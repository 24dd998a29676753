import type { Night, SampledNight } from '../../schemas/night.ts';
import type { Summary } from '../../schemas/summary.ts';
import { keys } from '../store/layout.ts';
import { readPart } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { readNight, saveNight } from './nights.ts';

/** Stores the night that a `monitor` run graded, however the run came to its end. */
export async function closeNight(store: Store, { run_id, candidates: [traffic] }: Summary): Promise<Night> {
  const sampled = await readPart<SampledNight>(store, keys.sampledNight(run_id));
  const { passed = 0, failed = 0, errors = 0, groups = [] } = traffic ?? {};
  const kinds = groups.map(({ column, value, passed, failed }) => ({ column, value, passed, failed }));
  await saveNight(store, { ...sampled, run_id, passed, failed, errors, kinds });
  return readNight(store, sampled);
}

/** The night of a run's date. A later run of that date may have replaced it. */
export async function nightOfRun(store: Store, runId: string): Promise<Night> {
  return readNight(store, await readPart<SampledNight>(store, keys.sampledNight(runId)));
}
