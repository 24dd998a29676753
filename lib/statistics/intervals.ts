import tQuantile from '@stdlib/stats-base-dists-t-quantile';

export type Interval = [low: number, high: number];

/** The 0.975 quantile of the normal distribution: every interval here is a 95% one. */
export const Z = 1.959963984540054;

/** With repeats, pass the number of cases: that errs wide, where counting every result would err narrow. */
export function wilson(rate: number, cases: number): Interval {
  const spread = (Z * Z) / cases;
  const centre = rate + spread / 2;
  const half = Z * Math.sqrt((rate * (1 - rate) + spread / 4) / cases);
  return [rate === 0 ? 0 : (centre - half) / (1 + spread), rate === 1 ? 1 : (centre + half) / (1 + spread)];
}

/** How many cases it would take, at the same rate, for the whole interval to clear the bar. */
export function casesToConfirm(rate: number, bar: number): number | null {
  return rate > bar ? Math.ceil((Z * Z * bar * (1 - bar)) / (rate - bar) ** 2) : null;
}

export interface Sample {
  mean: number;
  deviation: number;
  size: number;
}

export function tInterval({ mean, deviation, size }: Sample): Interval | null {
  if (size < 2) return null;
  const half = (tQuantile(0.975, size - 1) * deviation) / Math.sqrt(size);
  return [mean - half, mean + half];
}

/** Joins the t interval of the cost and the Wilson interval of the rate on a log scale, allowing for their correlation. */
export function costPerSuccessInterval(
  estimate: number,
  rate: number,
  cost: Sample,
  correlation: number,
): Interval | null {
  const costInterval = tInterval(cost);
  if (!costInterval || rate === 0) return null;
  const costError = cost.mean === 0 ? 0 : costInterval[1] / cost.mean - 1;
  const factor = (rateError: number): number =>
    Math.exp(Math.sqrt(Math.max(0, costError ** 2 + rateError ** 2 - 2 * correlation * costError * rateError)));
  const [low, high] = wilson(rate, cost.size);
  return [estimate / factor(Math.log(high / rate)), estimate * factor(Math.log(rate / low))];
}
