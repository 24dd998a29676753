import type { Comparison, GraderChange } from '../../schemas/comparison.ts';
import { points, pValue } from '../format.ts';
import { count } from '../text.ts';

const SIGNIFICANCE = 0.05;

/** Fewer changed cases than this cannot reach significance, even if all of them change the same way. */
const FEWEST_TELLING_FLIPS = 6;

export type Measured = Omit<Comparison, 'verdict' | 'regressed' | 'conclusion'>;

/** Says whether a difference is more than noise. */
export function concluded(findings: Measured): Comparison {
  const { p_adjusted: p, difference } = findings;
  const direction = Number(difference) > 0 ? 'better' : 'worse';
  const verdict = p === null ? 'unknown' : p < SIGNIFICANCE ? direction : 'noise';
  const harmed = findings.graders.filter(hasRegressed);
  const others = verdict === 'worse' ? [] : harmed;
  const warnings = others.map(
    ({ grader, p_adjusted }) => `${grader} got worse by more than noise (${pValue(p_adjusted)}).`,
  );
  const conclusion = [explain(findings, verdict), ...warnings].join(' ');
  return { ...findings, verdict, regressed: verdict === 'worse' || harmed.length > 0, conclusion };
}

function hasRegressed({ broken, fixed, p_adjusted: p }: GraderChange): boolean {
  return broken > fixed && p < SIGNIFICANCE;
}

function explain(findings: Measured, verdict: Comparison['verdict']): string {
  const { a, b, shared, fixed, broken, difference, p_value: p, p_adjusted: adjusted } = findings;
  if (a.stopped_early || b.stopped_early)
    return `${a.stopped_early ? 'A' : 'B'} was stopped early, so its cases give no fair estimate of a difference.`;
  if (p === null || adjusted === null || difference === null) return 'No case has a pass or a fail on both sides.';
  const flips = fixed.length + broken.length;
  if (flips === 0) return `No verdict changed on the ${count(shared, 'shared case')}.`;

  const evidence = `${pValue(p)}${adjusted > p ? `; ${pValue(adjusted)} allowing for the other comparisons` : ''}`;
  const gap = `${points(Math.abs(difference))} points ${difference > 0 ? 'better' : 'worse'}`;
  if (verdict !== 'noise') return `B is ${gap}, which is more than noise (${evidence}).`;
  if (difference === 0) return `B passes as often as A, on different cases (${evidence}).`;
  const tooFew =
    flips < FEWEST_TELLING_FLIPS ? ` It takes ${FEWEST_TELLING_FLIPS} changed cases, all one way, to tell.` : '';
  return `B is ${gap}, which could be noise (${evidence}).${tooFew}`;
}
