import type { FailingCandidate, Worth } from '../../schemas/failures.ts';
import type { Candidate } from '../../schemas/plan.ts';
import type { CandidateSummary, Summary } from '../../schemas/summary.ts';
import { isSameCandidate } from '../run/results.ts';
import { isAmong } from './candidate-names.ts';
import { tidy } from './figures.ts';
import { standingOf } from './standing.ts';

function selectedOf({ candidates, selected }: Summary): CandidateSummary | undefined {
  return candidates.find((candidate) => selected && isSameCandidate(candidate, selected));
}

function costPerResult({ cost_usd: costUsd, passed, failed, ungraded }: CandidateSummary): number {
  return costUsd === null ? Number.MAX_VALUE : costUsd / Math.max(1, passed + failed + ungraded);
}

/** Of the candidates that missed the bar and cost less than the winner, the cheapest model with its best prompt. */
export function cheapestMiss(summary: Summary, among?: Partial<Candidate>): CandidateSummary | undefined {
  const winner = selectedOf(summary);
  const misses = summary.candidates
    .filter(({ standing, early_stop }) => standing === 'below' || early_stop?.cause === 'failures')
    .filter((candidate) => isAmong(candidate, among))
    .filter((candidate) => !winner || costPerResult(candidate) < costPerResult(winner))
    .toSorted((a, b) => costPerResult(a) - costPerResult(b));
  return misses
    .filter(({ model }) => model === misses[0]?.model)
    .toSorted((a, b) => Number(b.pass_rate) - Number(a.pass_rate))[0];
}

/** Null for a candidate that was stopped early, whose rate is no estimate. */
export function worthOfMending(candidate: FailingCandidate, mendable: number, summary: Summary): Worth | null {
  const { passed, failed, errors, skipped, cost_usd: costUsd } = candidate;
  if (skipped > 0) return null;
  const passes = passed + mendable;
  const pending = summary.candidates.find((whole) => isSameCandidate(whole, candidate))?.pending ?? 0;
  const mended = { passed: passes, failed: failed - mendable, errors, pending, skipped };
  const standing = standingOf(mended, summary.min_pass_rate);
  const costPerSuccess = costUsd !== null && passes > 0 ? tidy(costUsd / passes) : null;
  const winner = selectedOf(summary);
  const rivalUsd = winner && !isSameCandidate(winner, candidate) ? winner.cost_per_success_usd : null;
  return {
    pass_rate: passes / (passed + failed),
    meets_bar: standing === 'meets' || standing === 'below' ? standing === 'meets' : null,
    cost_per_success_usd: costPerSuccess,
    saving: rivalUsd && costPerSuccess !== null ? tidy(1 - costPerSuccess / rivalUsd) : null,
  };
}
