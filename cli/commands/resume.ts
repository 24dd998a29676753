import { hostname } from 'node:os';
import { loadSummary, readSummary } from '../../lib/analysis/summary.ts';
import { checkMeans, modelIdsOf } from '../../lib/run/affordability.ts';
import { openStore } from '../../lib/store/open.ts';
import { readPlan } from '../../lib/store/runs.ts';
import { saveRun } from '../../lib/store/save-run.ts';
import type { Run } from '../../schemas/run.ts';
import { detach } from '../driving/detach.ts';
import { driveRun } from '../driving/drive-run.ts';
import { checkNotServed } from '../driving/liveness.ts';
import { conclude } from '../ending/conclude.ts';
import { hasErrorsToMend } from '../ending/next-steps.ts';
import { tell } from '../output.ts';
import { checkSimulate, meansOf } from '../settings/means.ts';
import { runToResume } from '../settings/open-run.ts';
import type { RunOptions } from '../settings/run-options.ts';

export default async function resume(prefix: string | undefined, options: RunOptions): Promise<void> {
  const store = await openStore(options.store);
  const stopped = await runToResume(store, prefix);
  checkSimulate(stopped, options, 'it cannot go on with simulated replies');
  await checkNotServed(store, stopped);
  const summary = await readSummary(store, stopped);
  if (summary?.status === 'complete' && !hasErrorsToMend(summary)) {
    tell(`Run ${stopped.id} is complete, with no errors to try again.`);
    return conclude(store, await loadSummary(store, stopped), options);
  }

  const { budget: budgetUsd = stopped.settings.budgetUsd, concurrency = stopped.settings.concurrency } = options;
  const plan = await readPlan(store, stopped.id);
  const settings = { ...stopped.settings, budgetUsd, concurrency };
  checkMeans(modelIdsOf(plan), meansOf(plan, stopped.simulated, settings));
  const run: Run = {
    ...stopped,
    session: stopped.session + 1,
    settings,
    owner: { host: hostname(), pid: process.pid },
  };
  if (!options.detach) return conclude(store, await driveRun(store, run), options);
  await saveRun(store, run);
  await detach(store, run, options);
}
