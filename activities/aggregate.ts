import { measureRun } from '../lib/analysis/measure.ts';
import { recordSkips } from '../lib/race/skips.ts';
import type { Scopes } from '../lib/run/scopes.ts';
import { keys } from '../lib/store/layout.ts';
import { readPlan, readRun } from '../lib/store/runs.ts';
import { refreshTables } from '../lib/store/shard-tables.ts';
import { writeJson } from '../lib/store/store.ts';
import { withHeartbeat } from './stoppable.ts';

/** The measures go to the store, as those of a run with many kinds of case could outgrow a payload. */
export function aggregate({ store }: Scopes, runId: string): Promise<void> {
  return withHeartbeat(async () => {
    const run = await readRun(store, runId);
    if (run.settings.earlyStop) await recordSkips(store, run);
    await refreshTables(store, run);
    await writeJson(store, keys.measures(runId), await measureRun(store, run, await readPlan(store, runId)));
  });
}
