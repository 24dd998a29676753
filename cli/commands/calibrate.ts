import { calibrate } from '../../lib/analysis/calibrate.ts';
import { InputError } from '../../lib/errors.ts';
import { saveAgreement } from '../../lib/labels/agreement.ts';
import { openStore } from '../../lib/store/open.ts';
import { findRun } from '../../lib/store/runs.ts';
import { calibrationTable } from '../../lib/terminal/calibration-table.ts';
import { screenOf } from '../../lib/terminal/screen.ts';
import type { RejudgeOptions } from '../driving/rejudge.ts';
import { commandFor } from '../ending/next-steps.ts';
import { EXIT } from '../exit-codes.ts';
import { print, printJson, tell } from '../output.ts';
import { checkSimulate } from '../settings/means.ts';

interface CalibrateOptions extends RejudgeOptions {
  labels?: string;
}

export default async function calibrateCommand(prefix: string | undefined, options: CalibrateOptions): Promise<void> {
  const store = await openStore(options.store);
  const run = await findRun(store, prefix);
  if (options.repeats === 1) throw new InputError('One verdict cannot vary. Give --repeats 2 or more.');
  checkSimulate(run, options, 'a simulated judge would say nothing of it');
  if (options.labels) await (await import('../../lib/labels/sheet.ts')).importLabels(store, run, options.labels);

  const measured = await calibrate(store, run);
  await saveAgreement(store, run, measured);
  const calibration = options.repeats
    ? await (await import('../driving/rejudge.ts')).withSteadiness(store, run, measured, options.repeats, options)
    : measured;

  const { graders, labelled, repeats } = calibration;
  const howToLabel = commandFor('label', store, run);
  if (!repeats && labelled === 0 && graders.every(({ against }) => against === null)) {
    throw new InputError(
      graders.length > 0
        ? `Run ${run.id} has no labels, and no code grader's verdicts to set beside a judge's. Bring --labels FILE, or: ${howToLabel}`
        : `Run ${run.id} has no judge to measure. To measure its code graders, give it labels: ${howToLabel}`,
    );
  }
  if (options.json) printJson(calibration);
  else print(calibrationTable(calibration, screenOf(process.stdout)));
  if (labelled === 0) tell(`To measure it against a person's grades: ${howToLabel}`);
  if (repeats?.status === 'incomplete') process.exitCode = EXIT.incomplete;
}
