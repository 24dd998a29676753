import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestThreshold, cohensKappa, correctedRate } from '../../lib/statistics/agreement.ts';
import { covers, mean, near, randomFrom, SEEDED, times } from './support.ts';

const table = (both_pass, false_pass, false_fail, both_fail) => ({ both_pass, false_pass, false_fail, both_fail });

test('kappa and its interval are those of statsmodels', () => {
  const { kappa, interval } = cohensKappa(table(40, 5, 3, 12));
  expect([kappa, ...interval]).toEqual(near([0.659574, 0.443776, 0.875373]));
});

test('a judge that passes everything has a kappa of 0, and two that do have none', () => {
  expect(cohensKappa(table(90, 10, 0, 0)).kappa).toBeCloseTo(0, 10);
  expect(cohensKappa(table(50, 0, 0, 0))).toBeNull();
  expect(cohensKappa(table(0, 0, 0, 50))).toBeNull();
});

test('kappa is the same whichever side is the reference and whichever verdict is called a pass', () => {
  const isSymmetric = fc.property(fc.nat(50), fc.nat(50), fc.nat(50), fc.nat(50), (a, b, c, d) => {
    const found = cohensKappa(table(a, b, c, d));
    fc.pre(found !== null);
    for (const { kappa, interval } of [cohensKappa(table(a, c, b, d)), cohensKappa(table(d, c, b, a))]) {
      expect([kappa, ...interval]).toEqual(near([found.kappa, ...found.interval]));
    }
    expect(found.kappa).toBeCloseTo((2 * (a * d - b * c)) / ((a + b) * (b + d) + (a + c) * (c + d)), 10);
  });
  fc.assert(isSymmetric, SEEDED);
});

test('a judged 88% is corrected to 90.67% at a sensitivity of 95% and a specificity of 80%', () => {
  expect(correctedRate(0.88, 200, table(95, 10, 5, 40)).rate).toBeCloseTo(0.9067, 4);
});

test('no rate is corrected for a judge near chance, or with no failing label', () => {
  expect(correctedRate(0.8, 200, table(28, 24, 22, 26))).toBeNull();
  expect(correctedRate(0.8, 200, table(48, 0, 2, 0))).toBeNull();
});

test("a corrected rate's interval allows for having few labels", () => {
  const random = randomFrom(4);
  const hits = (count, chance) => times(count, random).filter((lot) => lot < chance).length;
  const covered = times(1000, () => {
    const [found, caught] = [hits(40, 0.9), hits(20, 0.8)];
    const judged = hits(1000, 0.7 * 0.9 + 0.3 * 0.2) / 1000;
    const corrected = correctedRate(judged, 1000, table(found, 20 - caught, 40 - found, caught));
    return corrected !== null && covers(corrected.interval, 0.7);
  });
  expect(mean(covered)).toBeGreaterThan(0.93);
});

test('the suggested threshold parts the labels best, and is never one that passes everything', () => {
  const marks = (passing, failing) => [
    ...passing.map((score) => ({ score, passes: true })),
    ...failing.map((score) => ({ score, passes: false })),
  ];
  expect(bestThreshold(marks([4, 5, 5, 2], [1, 3, 3, 3]))).toEqual({ threshold: 4, agreement: 7 / 8 });
  expect(bestThreshold(marks([3, 3, 3], [3]))).toBeNull();
  expect(bestThreshold(marks([3, 4, 5], []))).toBeNull();
});
