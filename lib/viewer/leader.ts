import type { Summary } from '../../schemas/summary.ts';
import { isSameCandidate } from '../run/results.ts';

/** The place among the candidates of the winner or, without one, of the first that passes most. */
export function leaderAt({ candidates, selected }: Summary): number {
  if (selected) return candidates.findIndex((candidate) => isSameCandidate(candidate, selected));
  const rates = candidates.map(({ pass_rate }) => pass_rate ?? -1);
  return rates.indexOf(Math.max(...rates));
}
