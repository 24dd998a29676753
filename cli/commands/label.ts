import { existsSync } from 'node:fs';
import { InputError } from '../../lib/errors.ts';
import { type Sampling, sampleOutputs } from '../../lib/labels/sample.ts';
import { importLabels, labelSheet } from '../../lib/labels/sheet.ts';
import { readLabels } from '../../lib/labels/store.ts';
import { writeReport } from '../../lib/reports/report.ts';
import { openStore } from '../../lib/store/open.ts';
import { findRun } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import { count } from '../../lib/text.ts';
import type { Run } from '../../schemas/run.ts';
import { askForLabels } from '../dialogues/ask-for-labels.ts';
import { commandFor } from '../ending/next-steps.ts';
import type { ReportingOptions } from '../options.ts';
import { print, printJson, tell } from '../output.ts';

interface LabelOptions extends ReportingOptions, Pick<Sampling, 'seed'> {
  sample: number;
  labels?: string;
  output?: string;
}

interface Progress {
  /** The outputs in the sample or the file, and how many of them have a label. */
  outputs: number;
  labelled: number;
}

export default async function label(prefix: string | undefined, options: LabelOptions): Promise<void> {
  const store = await openStore(options.store);
  const run = await findRun(store, prefix);
  const imported = options.labels === undefined ? undefined : await importLabels(store, run, options.labels);
  const { outputs, labelled } = imported
    ? { outputs: imported, labelled: imported }
    : await labelSample(store, run, options);

  if (options.json) printJson({ run_id: run.id, simulated: run.simulated, outputs, labelled });
  else print(`${labelled} of ${count(outputs, run.simulated ? 'simulated output' : 'output')} labelled.`);
  const calibrate = commandFor('calibrate', store, run);
  if (options.output)
    tell(`Wrote ${options.output}. Fill in its label column, then: ${calibrate} --labels ${options.output}`);
  else if (labelled > 0) tell(`To measure the judge against them: ${calibrate}`);
}

async function labelSample(
  store: Store,
  run: Run,
  { sample: size, seed, output, json }: LabelOptions,
): Promise<Progress> {
  if (output && existsSync(output))
    throw new InputError(`${output} exists, and may hold someone's labels. Name a new file.`);
  const sample = await sampleOutputs(store, run, { size, seed });
  if (sample.length === 0) {
    const fix = run.status === 'complete' ? '' : ` Name another run, or finish it: ${commandFor('resume', store, run)}`;
    throw new InputError(`Run ${run.id} has no outputs to label.${fix}`);
  }
  if (output) await writeReport(output, [labelSheet(run, sample, await readLabels(store, run))]);
  else await askForLabels(store, run, sample, json ? process.stderr : process.stdout);
  const labels = await readLabels(store, run);
  return { outputs: sample.length, labelled: sample.filter((one) => labels.find(one.case_id, one.output)).length };
}
