import type { Run } from '../../schemas/run.ts';
import { keys } from './layout.ts';
import { writeTablePart } from './parquet.ts';
import { type Store, writeJson } from './store.ts';

/** Writes a run's record and its row of the `runs` table. */
export async function saveRun(store: Store, run: Run): Promise<void> {
  await writeTablePart(store, { runId: run.id, table: 'runs', shard: 0 }, [
    {
      run_id: run.id,
      simulated: run.simulated,
      pipeline: run.pipeline,
      kind: run.kind,
      status: run.status,
      started_at: new Date(run.startedAt),
      ended_at: run.endedAt === null ? null : new Date(run.endedAt),
      tier: run.settings.batch ? 'batch' : 'standard',
      smoke: run.settings.smoke,
      format_version: run.formatVersion,
    },
  ]);
  await writeJson(store, keys.record(run.id), run);
}
