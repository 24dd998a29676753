import type { Gate } from '../../schemas/plan.ts';
import type { MeasuredCandidate, Standing, Summary } from '../../schemas/summary.ts';

export type Ranked = MeasuredCandidate & { standing: Standing };

/** The tolerance keeps 9 of 10 at a bar of 0.9, whatever the last bit of either. */
export function reachesBar(passed: number, total: number, bar: number): boolean {
  return passed >= bar * total - 1e-9;
}

export function standingOf(
  { passed, failed, errors, pending, skipped }: MeasuredCandidate,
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

/** Whether a rival could yet be cheaper than the winner, if its errors all turned into passes. */
export function couldOvertake(rival: Ranked, winner: Ranked): boolean {
  const { passed, errors, standing, cost_usd: costUsd } = rival;
  if (rival === winner || errors === 0 || (standing !== 'open' && standing !== 'meets') || costUsd === null)
    return false;
  return costUsd / (passed + errors) < (winner.cost_per_success_usd ?? Number.POSITIVE_INFINITY);
}
