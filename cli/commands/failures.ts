import { candidateNamed } from '../../lib/analysis/candidate-names.ts';
import { findFailures } from '../../lib/analysis/failures.ts';
import { openStore } from '../../lib/store/open.ts';
import { findRun, readPlan } from '../../lib/store/runs.ts';
import { failuresTable } from '../../lib/terminal/failures-table.ts';
import { screenOf } from '../../lib/terminal/screen.ts';
import type { ReportingOptions } from '../options.ts';
import { print, printJson, warn } from '../output.ts';

const SHOWN = { groups: 5, examples: 2 };

interface FailuresOptions extends ReportingOptions {
  candidate?: string;
  groups?: number;
  examples?: number;
}

export default async function failures(prefix: string | undefined, options: FailuresOptions): Promise<void> {
  const store = await openStore(options.store);
  const run = await findRun(store, prefix);
  const plan = await readPlan(store, run.id);
  const candidate = options.candidate === undefined ? undefined : candidateNamed(options.candidate, plan.candidates);
  if (run.status !== 'complete') warn(`Run ${run.id} is not complete, so there may be more failures than these.`);

  if (options.json) return printJson(await findFailures(store, run, { ...options, candidate }));
  const { groups = SHOWN.groups, examples = SHOWN.examples } = options;
  const found = await findFailures(store, run, { candidate, groups, examples });
  print(failuresTable(found, plan, groups, screenOf(process.stdout)));
}
