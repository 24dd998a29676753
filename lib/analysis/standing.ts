import type { Gate } from '../../schemas/plan.ts';
import type { MeasuredCandidate, Standing, Summary } from '../../schemas/summary.ts';
import { sumBy } from '../sum.ts';

export type Ranked = MeasuredCandidate & { standing: Standing };

/** The tolerance keeps 9 of 10 at a bar of 0.9, whatever the last bit of either. */
export function reachesBar(passed: number, total: number, bar: number): boolean {
  return passed >= bar * total - 1e-9;
}

export function standingOf(
  {
    passed,
    failed,
    errors,
    pending,
    skipped,
  }: Pick<MeasuredCandidate, 'passed' | 'failed' | 'errors' | 'pending' | 'skipped'>,
  bar: number | null,
): Standing {
  const total = passed + failed + errors + pending;
  if (skipped > 0) return 'stopped';
  if (bar === null || total === 0) return 'unrated';
  if (reachesBar(passed, total, bar)) return 'meets';
  return reachesBar(total - failed, total, bar) ? 'open' : 'below';
}

export function gateOf({ minPassRate, needs }: Gate, candidates: Ranked[]): Summary['gate'] {
  if (minPassRate === null) return 'none';
  const standings = new Set(candidates.map(({ standing }) => standing));
  if (needs === 'some') return standings.has('meets') ? 'met' : standings.has('open') ? 'undecided' : 'missed';
  if (standings.has('below') || standings.has('stopped')) return 'missed';
  return standings.has('open') ? 'undecided' : standings.has('meets') ? 'met' : 'missed';
}

/** The cheapest per success at the bar. One with no price wins only where it has no rival. */
export function winnerOf(candidates: Ranked[]): Ranked | undefined {
  const meeting = candidates.filter(({ standing }) => standing === 'meets');
  if (meeting.length === 1) return meeting[0];
  const priced = meeting.filter(({ cost_per_success_usd }) => cost_per_success_usd !== null);
  return priced.toSorted(
    (a, b) =>
      Number(a.cost_per_success_usd) - Number(b.cost_per_success_usd) || Number(b.pass_rate) - Number(a.pass_rate),
  )[0];
}

/** Whether a rival would win if its errors all turned into passes, and the winner's into failures. */
export function couldOvertake(rival: Ranked, winner: Ranked): boolean {
  if (rival === winner || (rival.standing !== 'open' && rival.standing !== 'meets')) return false;
  const { passed, failed, errors, graders } = winner;
  // An error that is no grader's is a call that failed, and that has still to be paid for.
  const unpaid = Math.max(0, errors - sumBy(graders, (grader) => (grader.parent === null ? grader.errors : 0)));
  const results = passed + failed + errors;
  const atWorst = supposing(winner, passed, results / (results - unpaid));
  return winnerOf([atWorst, supposing(rival, rival.passed + rival.errors, 1)]) !== atWorst;
}

/** A candidate at the bar with no errors left, so many passes, and its cost multiplied by `growth`. */
function supposing(candidate: Ranked, passes: number, growth: number): Ranked {
  const { passed, failed, errors, ungraded, cost_usd: costUsd, cost_per_success_usd: perSuccessUsd } = candidate;
  // `cost_usd` counts ungraded results too. With no pass to tell their share by, the rest are taken as free.
  const gradedUsd = costUsd !== null && ungraded > 0 ? (perSuccessUsd ?? 0) * passed : costUsd;
  return {
    ...candidate,
    standing: 'meets',
    pass_rate: passes / (passed + failed + errors),
    // Fewer digits than the figures that it comes from, so that a tie stays one.
    cost_per_success_usd:
      gradedUsd === null || passes === 0 ? null : Number(((gradedUsd * growth) / passes).toPrecision(9)),
  };
}
