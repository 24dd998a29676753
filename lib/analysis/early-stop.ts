import type { EarlyStop } from '../../schemas/race.ts';
import type { MeasuredCandidate, Saving } from '../../schemas/summary.ts';
import { nameOf } from '../format.ts';
import { sumBy } from '../sum.ts';
import { count } from '../text.ts';
import { tidy } from './figures.ts';

export function explainStop({ cause, certain, after_cases, rival }: EarlyStop): string {
  const goal = cause === 'cost' && rival ? `cost less a success than ${nameOf(rival)}` : 'reach the bar';
  return `Stopped after ${count(after_cases, 'case')}: it ${certain ? 'can no longer' : 'is very unlikely to'} ${goal}.`;
}

/** Prices each skipped result at the mean of those that its candidate ran, judge included. */
export function savingOf(candidates: MeasuredCandidate[]): Saving {
  const stopped = candidates.filter(({ skipped }) => skipped > 0);
  const savedUsd = stopped.reduce((sum, { passed, failed, errors, ungraded, skipped, cost_usd, judge_cost_usd }) => {
    const ranUsd = (cost_usd ?? Number.NaN) + (judge_cost_usd ?? Number.NaN);
    return sum + (skipped * ranUsd) / (passed + failed + errors + ungraded);
  }, 0);
  return {
    skipped_results: sumBy(stopped, ({ skipped }) => skipped),
    estimated_saved_usd: Number.isFinite(savedUsd) ? tidy(savedUsd) : null,
  };
}
