import { candidateNamed, isAmong, shortName } from '../../lib/analysis/candidate-names.ts';
import { compare, type Side } from '../../lib/analysis/compare.ts';
import { InputError } from '../../lib/errors.ts';
import { openStore } from '../../lib/store/open.ts';
import { findRun, readPlan } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import { comparisonTable } from '../../lib/terminal/comparison-table.ts';
import { screenOf } from '../../lib/terminal/screen.ts';
import { someOf } from '../../lib/text.ts';
import type { Comparison } from '../../schemas/comparison.ts';
import { EXIT } from '../exit-codes.ts';
import type { ReportingOptions } from '../options.ts';
import { print, printJson, tell } from '../output.ts';

/** An id starts with its year, which tells it from a candidate's number. */
const SIDE = /^(?<run>latest|previous|\d{4}[\da-f-]*)(?::(?<candidate>.+))?$/s;

interface CompareOptions extends ReportingOptions {
  failOn?: 'regression' | 'broken';
}

export default async function compareCommand(first: string, second: string, options: CompareOptions): Promise<void> {
  const store = await openStore(options.store);
  const [a, b] = [await sideNamed(store, first), await sideNamed(store, second)];
  const found = await compare(store, a, b);
  if (found.comparisons.length === 0) {
    throw new InputError(
      `No candidate of A has a counterpart in B. Name one on each side, as RUN:prompt@model.\n` +
        `  A: ${await listCandidates(store, a)}\n  B: ${await listCandidates(store, b)}`,
    );
  }
  if (options.json) printJson(found);
  else print(comparisonTable(found, screenOf(process.stdout)));
  if (options.failOn) process.exitCode = gate(found.comparisons, options.failOn);
}

async function sideNamed(store: Store, written: string): Promise<Side> {
  const { run: name = 'latest', candidate } = written.match(SIDE)?.groups ?? { candidate: written };
  const run = await findRun(store, name);
  if (candidate === undefined) return { run };
  return { run, candidate: candidateNamed(candidate, (await readPlan(store, run.id)).candidates) };
}

async function listCandidates(store: Store, { run, candidate }: Side): Promise<string> {
  const { candidates } = await readPlan(store, run.id);
  return someOf(candidates.filter((one) => isAmong(one, candidate)).map(shortName), 8);
}

/** An outage is not a regression, and neither may it pass for the lack of one. */
function gate(comparisons: Comparison[], failOn: 'regression' | 'broken'): number {
  const fails = ({ regressed, broken }: Comparison): boolean => regressed || (failOn === 'broken' && broken.length > 0);
  const isOpen = ({ unresolved, verdict, graders }: Comparison): boolean =>
    unresolved.length > 0 || (verdict === 'unknown' && graders.every(({ cases }) => cases === 0));
  if (comparisons.some(fails)) return EXIT.gateMissed;
  if (!comparisons.some(isOpen)) return EXIT.ok;
  tell('Incomplete: cases that could not be compared may hide a regression.');
  return EXIT.incomplete;
}
