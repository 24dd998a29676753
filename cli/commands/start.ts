import { saveHookFiles } from '../../lib/hooks/snapshot.ts';
import { loadPipeline } from '../../lib/pipeline/load.ts';
import { checkRace } from '../../lib/race/check.ts';
import { checkMeans, modelIdsOf, withJudgesChecked } from '../../lib/run/affordability.ts';
import { createRun } from '../../lib/store/create-run.ts';
import { openStore } from '../../lib/store/open.ts';
import type { Run } from '../../schemas/run.ts';
import { detach } from '../driving/detach.ts';
import { driveRun } from '../driving/drive-run.ts';
import { withSession } from '../driving/session.ts';
import { conclude } from '../ending/conclude.ts';
import { warn } from '../output.ts';
import { baselineAhead } from '../settings/baseline.ts';
import { meansOf } from '../settings/means.ts';
import { overridesOf, type RunOptions, settingsOf } from '../settings/run-options.ts';

export default async function start(file: string, options: RunOptions & { baseline?: string }): Promise<void> {
  const settings = settingsOf(options);
  const simulated = options.simulate ?? false;
  const store = await openStore(options.store);
  const baselineOf = await baselineAhead(store, options.baseline, simulated);
  const { plan, cases, hooks } = await loadPipeline(file, { overrides: overridesOf(options), warn });
  try {
    checkRace(settings, plan.gate);
    const means = meansOf(plan, simulated, settings);
    checkMeans(modelIdsOf(plan), means);
    const create = (): Promise<Run> =>
      createRun(store, {
        kind: 'start',
        simulated,
        settings,
        plan,
        cases: withJudgesChecked(cases, means),
        beforeSaving: (runId) => saveHookFiles(store, runId, hooks),
      });
    if (options.detach) return await detach(store, await create(), options);

    await withSession(store, { simulated, concurrency: settings.concurrency, warmHooks: hooks }, async (session) => {
      // The cases are checked while the worker starts.
      const run = await create();
      const summary = await driveRun(store, run, { session });
      await conclude(store, summary, options, await baselineOf(run));
    });
  } finally {
    await hooks.close();
  }
}
