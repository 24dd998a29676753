import type { Comparison } from '../../schemas/comparison.ts';
import type { Attempt, Campaign, ImproveEnding } from '../../schemas/improve.ts';
import type { Run } from '../../schemas/run.ts';
import type { CandidateSummary, Outcomes } from '../../schemas/summary.ts';
import { caseFilter } from '../analysis/case-filter.ts';
import { compare } from '../analysis/compare.ts';
import { OUTCOME_COUNTS } from '../analysis/sql.ts';
import { reachesBar } from '../analysis/standing.ts';
import { loadSummary } from '../analysis/summary.ts';
import { usd } from '../format.ts';
import { readRun } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';
import { someOf } from '../text.ts';
import { bestRunId, budgetLeft, setbacksOf } from './campaign.ts';
import { splitCases } from './split.ts';

/** So many rewrites in a row that do not help, or cannot be used, end the search. */
const PATIENCE = 2;

type Counts = Omit<Outcomes, 'pass_rate'>;

export function countOn(store: Store, run: Run, caseIds: string[]): Promise<Counts> {
  const { sql, parameters } = caseFilter(caseIds);
  return withViews(store, [run], ['results'], async (database) => {
    const [counts] = await database.rows<Counts>(`SELECT ${OUTCOME_COUNTS} FROM results WHERE ${sql}`, parameters);
    return counts as Counts;
  });
}

/** Errors count as failures, or a rewrite could gain by making its hard cases impossible to grade. */
export function strictRate({ passed, failed, errors }: Counts): number {
  return passed / Math.max(1, passed + failed + errors);
}

export async function compareOn(store: Store, a: Run, b: Run, caseIds?: string[]): Promise<Comparison> {
  return (await compare(store, { run: a }, { run: b }, { caseIds })).comparisons[0] as Comparison;
}

/** Keeps a rewrite that passes more of the held-out cases than the best so far, unless some grader's column is worse. */
export async function judgeTrial(
  store: Store,
  campaign: Campaign,
  trialId: string,
): Promise<Pick<Attempt, 'verdict' | 'reason'> | null> {
  const [best, trial] = [await readRun(store, bestRunId(campaign)), await readRun(store, trialId)];
  if ((await loadSummary(store, trial)).stop) return null;
  const { heldOut } = await splitCases(store, await readRun(store, campaign.baselineId));
  const [unseen, overall] = [await compareOn(store, best, trial, heldOut), await compareOn(store, best, trial)];

  const worse = [...unseen.graders, ...overall.graders].filter(({ a, b }) => a !== null && (b === null || b < a));
  const names = [...new Set(worse.map(({ grader }) => grader))];
  if (names.length > 0) return { verdict: 'harmful', reason: `It did worse on ${someOf(names, 5)}.` };
  const [before, after] = [await countOn(store, best, heldOut), await countOn(store, trial, heldOut)];
  return Number(unseen.difference) > 0 && strictRate(after) > strictRate(before)
    ? { verdict: 'kept', reason: 'It passed more held-out cases, and no grader did worse.' }
    : { verdict: 'no-better', reason: 'It passed no more held-out cases.' };
}

/** Why there should be no further rewrite, if there should not. */
export async function findEnding(store: Store, campaign: Campaign): Promise<ImproveEnding | null> {
  const { baselineId, attempts } = campaign;
  const end = (outcome: ImproveEnding['outcome']): ImproveEnding => ({ outcome, stop: null });
  const latest = await loadSummary(store, await readRun(store, attempts.at(-1)?.run_id ?? baselineId));
  if (latest.stop) return { outcome: 'stopped', stop: latest.stop };
  if (latest.gate === 'undecided') return end('errors');

  const best = await readRun(store, bestRunId(campaign));
  const { gate, min_pass_rate: bar, candidates } = await loadSummary(store, best);
  const split = await splitCases(store, await readRun(store, baselineId));
  const [shown, heldOut] = [await countOn(store, best, split.shown), await countOn(store, best, split.heldOut)];
  const setbacks = setbacksOf(campaign);
  const unusable = setbacks.filter(({ verdict }) => verdict === 'unusable').length;

  if (gate === 'met' && best.id === baselineId) return end('already-met');
  if (gate === 'met' && reachesBar(strictRate(heldOut), 1, Number(bar))) return end('reached');
  if (shown.failed === 0 || heldOut.failed === 0) return end('too-few-failures');
  if (setbacks.length - unusable >= PATIENCE) return end('stalled');
  if (unusable >= PATIENCE) return end('no-usable-rewrite');
  if (attempts.length >= campaign.mostRewrites) return end('out-of-rewrites');
  return checkBudget(await budgetLeft(store, campaign), candidates[0] as CandidateSummary);
}

/** Half a trial is money spent on no answer. */
function checkBudget(leftUsd: number | null, { cost_usd, judge_cost_usd }: CandidateSummary): ImproveEnding | null {
  const trialUsd = (cost_usd ?? 0) + (judge_cost_usd ?? 0);
  if (leftUsd === null || leftUsd > trialUsd) return null;
  const message = `The ${usd(leftUsd)} left of the budget cannot cover another trial, at about ${usd(trialUsd)}.`;
  return { outcome: 'stopped', stop: { cause: 'budget', message } };
}
