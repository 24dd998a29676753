import type { Gate } from '../../schemas/plan.ts';
import type { Summary } from '../../schemas/summary.ts';
import { nameOf, percent, usd } from '../format.ts';
import { casesToConfirm } from '../statistics/intervals.ts';
import { sumBy } from '../sum.ts';
import { count, grouped } from '../text.ts';
import { explainStop } from './early-stop.ts';
import type { Ranked } from './standing.ts';

interface Findings extends Gate, Pick<Summary, 'gate' | 'confirmed'> {
  candidates: Ranked[];
  winner: Ranked | undefined;
  isContested: boolean;
}

export function explainDecision(findings: Findings): string {
  const { candidates, gate, needs, minPassRate: bar, winner } = findings;
  const sum = (field: 'pending' | 'errors' | 'passed' | 'failed'): number =>
    sumBy(candidates, (candidate) => candidate[field]);
  const errors = count(sum('errors'), 'error');
  const [best] = candidates
    .filter(({ pass_rate }) => pass_rate !== null)
    .toSorted((a, b) => Number(b.pass_rate) - Number(a.pass_rate));
  const subject = best && candidates.length > 1 ? `The best is ${nameOf(best)}, at` : 'The pass rate is';
  const bestIs = best ? ` ${subject} ${percent(best.pass_rate)}.` : '';

  if (sum('pending') > 0) return `No decision yet: ${count(sum('pending'), 'result')} still to come.`;
  if (sum('passed') + sum('failed') + sum('errors') === 0)
    return 'Nothing passed or failed: no case has a grader that can fail it.';
  if (bar === null)
    return `There is no bar, so no winner.${bestIs} Set one with select.min_pass_rate or --min-pass-rate.`;

  const theBar = `the ${percent(bar)} bar`;
  if (gate === 'undecided') return `Undecided: ${errors} could change whether ${theBar} is met.`;
  if (gate === 'missed' && needs === 'every' && candidates.length > 1) {
    const below = candidates.filter(({ standing }) => standing === 'below');
    return `Every candidate must meet ${theBar}, and ${below.length} of ${candidates.length} ${below.length === 1 ? 'does' : 'do'} not.`;
  }
  const isRaced = candidates.some(({ standing }) => standing === 'stopped');
  if (gate === 'missed') return `No candidate meets ${theBar}.${isRaced ? '' : bestIs}`;
  if (sum('passed') === 0 && !winner) return `Several candidates meet ${theBar}, but none has a pass to rank it by.`;
  if (!winner) return `Several candidates meet ${theBar}, but none has a known cost to rank it by. Add \`prices\`.`;

  const cost = winner.cost_per_success_usd === null ? '' : ` at ${usd(winner.cost_per_success_usd)} a success`;
  const wins = `${nameOf(winner)} ${candidates.length > 1 ? 'wins' : 'meets the bar'}: ${percent(winner.pass_rate)} pass${cost}.`;
  const caveat = findings.isContested ? ` ${errors} could still change the winner.` : '';
  return `${wins} ${explainConfidence(winner, bar, findings.confirmed)}${caveat}`;
}

function explainConfidence({ cases, ci_low, pass_rate }: Ranked, bar: number, confirmed: boolean): string {
  const sample = `A sample of ${count(cases, 'case')}`;
  if (confirmed) return `${sample} confirms that it clears the ${percent(bar)} bar.`;
  const needed = casesToConfirm(pass_rate ?? 0, bar);
  const remedy = needed === null ? '' : `; about ${grouped(needed)} at this rate would`;
  return `${sample} does not confirm the ${percent(bar)} bar (the true rate may be ${percent(ci_low)})${remedy}.`;
}

export function explainCandidate(candidate: Ranked, winner: Ranked | undefined, bar: number | null): string {
  const { standing, errors, pending, pass_rate, ci_high, cost_per_success_usd: costUsd } = candidate;
  if (candidate.early_stop) return explainStop(candidate.early_stop);
  if (pending > 0) return `${count(pending, 'result')} still to come.`;
  if (bar === null) return 'There is no bar.';
  if (standing === 'unrated') return 'None of its cases has a grader that can fail it.';
  if (standing === 'open') return `Under the bar with its ${count(errors, 'error')} counted as failing.`;
  if (standing === 'below') {
    return `${percent(pass_rate)} is under the bar${Number(ci_high) >= bar ? ', though the sample does not prove it' : ''}.`;
  }
  if (candidate === winner)
    return costUsd === null ? 'The only one at the bar.' : 'The cheapest per success at the bar.';
  if (costUsd === null || !winner)
    return `Meets the bar, but has no ${candidate.passed === 0 ? 'pass' : 'known cost'} to rank it by.`;

  const ratio = costUsd / Number(winner.cost_per_success_usd);
  if (!(ratio > 1)) return 'Meets the bar at the same cost, and passes no more often.';
  if (!Number.isFinite(ratio)) return 'Meets the bar, but the winner is free.';
  const more =
    ratio < 1.001 ? 'slightly more' : ratio < 2 ? `${percent(ratio - 1)} more` : `${ratio.toFixed(1)} times as much`;
  return `Meets the bar, but costs ${more} a success.`;
}
