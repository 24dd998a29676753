import { measureSteadiness, planRejudging } from '../../lib/analysis/steadiness.ts';
import { copyHookFiles } from '../../lib/hooks/snapshot.ts';
import { sampleOutputs } from '../../lib/labels/sample.ts';
import { withJudgesChecked } from '../../lib/run/affordability.ts';
import { createRun } from '../../lib/store/create-run.ts';
import { readRun } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import type { Calibration } from '../../schemas/calibration.ts';
import type { Run } from '../../schemas/run.ts';
import { nextSteps } from '../ending/next-steps.ts';
import { tell } from '../output.ts';
import { meansOf } from '../settings/means.ts';
import { type RunOptions, settingsOf } from '../settings/run-options.ts';
import { driveRun } from './drive-run.ts';

export interface RejudgeOptions extends RunOptions {
  sample: number;
  seed: number;
}

/** Has the judges grade a sample of a run's outputs again, as a run of its own, and adds how much they varied. */
export async function withSteadiness(
  store: Store,
  run: Run,
  calibration: Calibration,
  repeats: number,
  options: RejudgeOptions,
): Promise<Calibration> {
  const { simulated } = run;
  const settings = settingsOf(options);
  const sample = await sampleOutputs(store, run, { size: options.sample, seed: options.seed });
  const { plan, cases } = await planRejudging(store, run, sample, repeats);
  const means = meansOf(plan, simulated, settings);
  const created = await createRun(store, {
    kind: 'calibrate',
    simulated,
    settings,
    plan,
    cases: withJudgesChecked(cases, means),
    beforeSaving: (runId) => copyHookFiles(store, run.id, runId),
  });
  const summary = await driveRun(store, created);
  const rerun = await readRun(store, created.id);
  if (summary.stop) tell(`The repeats stopped: ${summary.stop.message}`);
  for (const step of await nextSteps(store, rerun, summary)) tell(step);

  const steadiness = await measureSteadiness(store, rerun, sample);
  return {
    ...calibration,
    graders: calibration.graders.map((grader) => ({ ...grader, steadiness: steadiness.get(grader.grader) ?? null })),
    repeats: { run_id: rerun.id, repeats, status: summary.status, spent_usd: summary.spent_usd },
  };
}
