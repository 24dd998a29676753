import { candidateNamed } from '../../lib/analysis/candidate-names.ts';
import { loadSummary } from '../../lib/analysis/summary.ts';
import { cheapestMiss } from '../../lib/analysis/worth.ts';
import { claudeIdOf } from '../../lib/claude/provider-id.ts';
import { InputError } from '../../lib/errors.ts';
import { nameOf } from '../../lib/format.ts';
import { checkFolder, type PromptFiles, writePromptFiles } from '../../lib/improve/files.ts';
import { readImprovement } from '../../lib/improve/findings.ts';
import { createBaseline, planFor, promptOf } from '../../lib/improve/trial.ts';
import { checkMeans, modelIdsOf } from '../../lib/run/affordability.ts';
import { openStore } from '../../lib/store/open.ts';
import { findRun, readPlan } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import { improvementTable } from '../../lib/terminal/improvement-table.ts';
import { screenOf } from '../../lib/terminal/screen.ts';
import { count, oneLine, quote } from '../../lib/text.ts';
import type { Improvement } from '../../schemas/improve.ts';
import type { Candidate, Plan } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import { driveImprove } from '../driving/drive-improve.ts';
import { withSession } from '../driving/session.ts';
import { commandFor } from '../ending/next-steps.ts';
import { EXIT } from '../exit-codes.ts';
import { print, printJson, tell } from '../output.ts';
import { checkSimulate, meansOf } from '../settings/means.ts';
import type { RunOptions } from '../settings/run-options.ts';

const EXIT_CODES: Record<Improvement['outcome'], number> = {
  reached: EXIT.ok,
  'already-met': EXIT.ok,
  stalled: EXIT.gateMissed,
  'out-of-rewrites': EXIT.gateMissed,
  'too-few-failures': EXIT.gateMissed,
  'no-usable-rewrite': EXIT.incomplete,
  errors: EXIT.incomplete,
  stopped: EXIT.incomplete,
};

interface ImproveOptions extends RunOptions {
  candidate?: string;
  rewriter: string;
  rewrites: number;
  output: string;
}

export default async function improve(prefix: string | undefined, options: ImproveOptions): Promise<void> {
  const store = await openStore(options.store);
  const source = await findRun(store, prefix);
  const { simulated } = source;
  checkSimulate(source, options, 'simulated replies cannot improve on it');
  const rewriter = claudeIdOf(options.rewriter);
  if (!rewriter) throw new InputError(`--rewriter ${quote(options.rewriter)} is not a Claude model. Name one.`);

  const sourcePlan = await readPlan(store, source.id);
  const candidate = await chooseCandidate(store, source, sourcePlan, options.candidate);
  const plan = planFor(sourcePlan, candidate);
  const { budget: budgetUsd = null, concurrency = null } = options;
  const means = meansOf(plan, simulated, { budgetUsd, batch: false });
  checkMeans([...modelIdsOf(plan), rewriter], means);
  await checkFolder(options.output);

  const found = await withSession(store, { simulated, concurrency }, async (session) => {
    const baseline = await createBaseline(store, source, { plan, means, concurrency });
    const input = { baselineId: baseline.id, rewriter, mostRewrites: options.rewrites, budgetUsd };
    const trials = `up to ${count(options.rewrites, 'rewrite')} by ${rewriter}, each tried on ${count(baseline.results, 'result')}`;
    tell(`Improving ${oneLine(nameOf(candidate))}${simulated ? ' (simulated)' : ''}: ${trials}`);
    const { attempts, ...ending } = await driveImprove(session, baseline, input);
    return readImprovement(store, { ...input, attempts }, ending);
  });

  const files = await saveBest(found, plan, options.output);
  if (options.json) printJson({ ...found, prompt_file: null, diff_file: null, ...files });
  else print(improvementTable(found, screenOf(process.stdout)));
  if (files) tell(`Wrote ${files.prompt_file} and ${files.diff_file}. Read the prompt, then add it to the pipeline.`);
  if (simulated && found.outcome === 'no-usable-rewrite')
    tell("The simulator cannot write a prompt. Script its reply in the pipeline's `simulate` file.");
  process.exitCode = EXIT_CODES[found.outcome];
}

async function chooseCandidate(store: Store, run: Run, plan: Plan, written: string | undefined): Promise<Candidate> {
  const summary = await loadSummary(store, run);
  if (summary.min_pass_rate === null)
    throw new InputError(
      `Run ${run.id} has no bar to reach. Set select.min_pass_rate, or pass --min-pass-rate to start.`,
    );
  // One that is asked for by name is improved even if the winner is cheaper.
  const miss =
    written === undefined
      ? cheapestMiss(summary)
      : cheapestMiss({ ...summary, selected: null }, candidateNamed(written, plan.candidates));
  if (miss) return miss;
  if (summary.status === 'incomplete')
    throw new InputError(`Run ${run.id} is not complete. Finish it first: ${commandFor('resume', store, run)}`);
  throw new InputError(
    written === undefined
      ? `Run ${run.id} has nothing to improve: no candidate cheaper than a winner missed the bar. --candidate names another.`
      : `${quote(written)} did not miss the bar in run ${run.id}, so there is nothing to improve.`,
  );
}

async function saveBest({ best }: Improvement, plan: Plan, folder: string): Promise<PromptFiles | undefined> {
  if (!best) return undefined;
  return writePromptFiles(folder, { ...promptOf(plan), source: best.source }, best.comparison.prompt_diff ?? '');
}
