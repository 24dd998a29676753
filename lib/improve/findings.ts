import type { Campaign, ImproveEnding, Improvement, TrialFigures } from '../../schemas/improve.ts';
import type { Candidate } from '../../schemas/plan.ts';
import { tidy } from '../analysis/figures.ts';
import { loadSummary } from '../analysis/summary.ts';
import { percent } from '../format.ts';
import { readPlan, readRun } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { count } from '../text.ts';
import { bestRunId, totalOf } from './campaign.ts';
import { compareOn, countOn, strictRate } from './judge.ts';
import { splitCases } from './split.ts';
import { promptOf } from './trial.ts';

const NO_FIGURES: TrialFigures = { held_out_pass_rate: null, pass_rate: null, cost_per_success_usd: null };

/** What came of a search, read from its runs. */
export async function readImprovement(store: Store, campaign: Campaign, ending: ImproveEnding): Promise<Improvement> {
  const baseline = await readRun(store, campaign.baselineId);
  const best = await readRun(store, bestRunId(campaign));
  const plan = await readPlan(store, best.id);
  const { heldOut } = await splitCases(store, baseline);
  const figuresOf = (runId: string | null): Promise<TrialFigures> => readFigures(store, runId, heldOut);

  const found = {
    pipeline: plan.name,
    ...(plan.candidates[0] as Candidate),
    simulated: baseline.simulated,
    min_pass_rate: Number(plan.gate.minPassRate),
    rewriter: campaign.rewriter,
    ...ending,
    original: { run_id: baseline.id, ...(await figuresOf(baseline.id)) },
    attempts: await Promise.all(campaign.attempts.map(async (one) => ({ ...one, ...(await figuresOf(one.run_id)) }))),
    best:
      best.id === baseline.id
        ? null
        : {
            run_id: best.id,
            source: promptOf(plan).source,
            comparison: await compareOn(store, baseline, best, heldOut),
          },
    held_out_cases: heldOut.toSorted(),
    spent_usd: tidy((await totalOf(store, campaign)).spentUsd) ?? 0,
  };
  return { ...found, conclusion: conclusionOf(found) };
}

async function readFigures(store: Store, runId: string | null, heldOut: string[]): Promise<TrialFigures> {
  if (runId === null) return NO_FIGURES;
  const run = await readRun(store, runId);
  const [candidate] = (await loadSummary(store, run)).candidates;
  if (!candidate || candidate.pending > 0) return NO_FIGURES;
  return {
    held_out_pass_rate: strictRate(await countOn(store, run, heldOut)),
    pass_rate: strictRate(candidate),
    cost_per_success_usd: candidate.cost_per_success_usd,
  };
}

function conclusionOf(found: Omit<Improvement, 'conclusion'>): string {
  const { outcome, stop, model, original, attempts } = found;
  const best = attempts.findLast(({ verdict }) => verdict === 'kept') ?? original;
  const theBar = `the ${percent(found.min_pass_rate)} bar`;
  const rates = `${percent(best.pass_rate)} of all cases and ${percent(best.held_out_pass_rate)} of the held-out ones`;
  switch (outcome) {
    case 'reached':
      return `With the new prompt ${model} meets ${theBar}: it passes ${rates}.`;
    case 'already-met':
      return `Run more than once, the prompt meets ${theBar} as it is, at ${percent(best.pass_rate)}. Nothing was rewritten.`;
    case 'stalled':
      return `The score has stalled short of ${theBar}, at ${rates}. When rewrites stop helping, the model likely lacks the ability: try a more capable one than ${model}.`;
    case 'out-of-rewrites':
      return `After ${count(attempts.length, 'rewrite')} it passes ${rates}, short of ${theBar}. --rewrites allows more.`;
    case 'too-few-failures':
      return `It passes ${rates}, short of ${theBar}, with too few failures both to learn from and to test a rewrite on. Add cases like those that fail.`;
    case 'no-usable-rewrite':
      return `${found.rewriter} gave no usable rewrite, which says nothing of what ${model} can do. --rewriter names another model.`;
    case 'errors':
      return `Errors could change whether ${theBar} is met, so rewriting would be guesswork. Run improve again to retry them.`;
    case 'stopped':
      return `Stopped short of ${theBar}: ${stop?.message} Run improve again to go on; replies that are paid for are reused.`;
  }
}
