import { type Interval, Z } from './intervals.ts';

/** Below this, sensitivity plus specificity is so near chance that a correction would be mostly noise. */
const LEAST_DISCRIMINATION = 0.2;

/** A grader against a reference. A false pass is one that the grader gave and the reference did not. */
export interface Confusion {
  both_pass: number;
  false_pass: number;
  false_fail: number;
  both_fail: number;
}

export const sizeOf = (table: Confusion): number =>
  table.both_pass + table.false_pass + table.false_fail + table.both_fail;

/** Cohen's kappa with its large-sample interval. Null where both sides gave one and the same verdict throughout. */
export function cohensKappa(table: Confusion): { kappa: number; interval: Interval } | null {
  const size = sizeOf(table);
  if (table.both_pass === size || table.both_fail === size) return null;
  const [passes, fails] = [table.both_pass / size, table.both_fail / size];
  const [lenient, strict] = [table.false_pass / size, table.false_fail / size];
  const [grader, reference] = [passes + lenient, passes + strict];
  const chance = grader * reference + (1 - grader) * (1 - reference);
  const kappa = (passes + fails - chance) / (1 - chance);

  const slack = 1 - kappa;
  const agreeing =
    passes * (1 - (grader + reference) * slack) ** 2 + fails * (1 - (2 - grader - reference) * slack) ** 2;
  const differing = slack ** 2 * (lenient * (reference + 1 - grader) ** 2 + strict * (grader + 1 - reference) ** 2);
  const variance = (agreeing + differing - (kappa - chance * slack) ** 2) / (size * (1 - chance) ** 2);
  const half = Z * Math.sqrt(Math.max(0, variance));
  return { kappa, interval: [Math.max(-1, kappa - half), Math.min(1, kappa + half)] };
}

/**
 * Rogan and Gladen's estimate of the rate that the reference would have given. Its interval has the error of the rate,
 * of the sensitivity and of the specificity, each drawn toward a half so that a perfect count is not taken as certain.
 */
export function correctedRate(
  rate: number,
  cases: number,
  table: Confusion,
): { rate: number; interval: Interval } | null {
  const [good, bad] = [table.both_pass + table.false_fail, table.both_fail + table.false_pass];
  const correct = (judged: number, sensitivity: number, specificity: number): number | null => {
    const discrimination = sensitivity + specificity - 1;
    return discrimination >= LEAST_DISCRIMINATION ? (judged + specificity - 1) / discrimination : null;
  };
  const judged = smoothed(rate * cases, cases, 2);
  const [sensitivity, specificity] = [smoothed(table.both_pass, good, 1), smoothed(table.both_fail, bad, 1)];
  const estimate = correct(rate, table.both_pass / good, table.both_fail / bad);
  const centre = correct(judged.rate, sensitivity.rate, specificity.rate);
  if (estimate === null || centre === null) return null;

  const variance = judged.variance + centre ** 2 * sensitivity.variance + (1 - centre) ** 2 * specificity.variance;
  const half = (Z * Math.sqrt(variance)) / (sensitivity.rate + specificity.rate - 1);
  const clip = (value: number): number => Math.min(1, Math.max(0, value));
  return {
    rate: clip(estimate),
    interval: [clip(Math.min(estimate, centre - half)), clip(Math.max(estimate, centre + half))],
  };
}

function smoothed(hits: number, size: number, added: number): { rate: number; variance: number } {
  const rate = (hits + added) / (size + 2 * added);
  return { rate, variance: (rate * (1 - rate)) / (size + 2 * added) };
}

/** The lowest passing mark that would agree with the most labels; of equals, the strictest. */
export function bestThreshold(
  marks: { score: number; passes: boolean }[],
): { threshold: number; agreement: number } | null {
  // The lowest mark would pass everything, which takes no judge.
  const [, ...thresholds] = [...new Set(marks.map(({ score }) => score))].sort((a, b) => a - b);
  const options = thresholds.map((threshold) => ({
    threshold,
    agreement: marks.filter(({ score, passes }) => score >= threshold === passes).length / marks.length,
  }));
  const hasBothLabels = new Set(marks.map(({ passes }) => passes)).size === 2;
  if (!hasBothLabels) return null;
  return options.toSorted((a, b) => b.agreement - a.agreement || b.threshold - a.threshold)[0] ?? null;
}
