import { sumBy } from '../sum.ts';

/** Small stakes win against a total just over the limit, and large ones win quickly against one far over it. */
const STAKES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8];

/** Rounding must not turn a total that equals the limit into one above it. */
const TOLERANCE = 1e-9;

export interface Population {
  size: number;
  limit: number;
}

/**
 * Whether a population of values, none negative, sums to more than its limit, judged from the first draws of a shuffle.
 * It is `certain` once the draws alone exceed the limit, and `likely` once bets against the limit have multiplied their
 * stake by 1 / alpha. If the sum is within the limit those bets are fair at best, so by Ville's inequality the answer is
 * ever `likely` for at most alpha of all shuffles, however often it is asked for.
 */
export function exceedsLimit(
  draws: number[],
  { size, limit }: Population,
  alpha: number,
): 'certain' | 'likely' | undefined {
  const slack = limit * TOLERANCE;
  if (sumBy(draws, (draw) => draw) > limit + slack) return 'certain';

  let wealths = STAKES.map(() => 1);
  let room = limit + slack;
  for (const [drawn, draw] of draws.entries()) {
    if (room <= 0) return undefined;
    const fairDraw = room / (size - drawn);
    wealths = STAKES.map((stake, at) => Number(wealths[at]) * (1 + stake * (draw / fairDraw - 1)));
    if (wealths.reduce((sum, wealth) => sum + wealth) / STAKES.length >= 1 / alpha) return 'likely';
    room -= draw;
  }
  return undefined;
}
