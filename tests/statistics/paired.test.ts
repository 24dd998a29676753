import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holm, mcnemar, pairedTest } from '../../lib/statistics/paired.ts';
import { covers, mean, near, randomFrom, SEEDED, times } from './support.ts';

const table = (both, onlyA, onlyB, neither) => [
  { a: 1, b: 1, cases: both },
  { a: 1, b: 0, cases: onlyA },
  { a: 0, b: 1, cases: onlyB },
  { a: 0, b: 0, cases: neither },
];

test("McNemar's p is the one that scipy and statsmodels give", () => {
  expect([mcnemar(8, 0), mcnemar(5, 2), mcnemar(0, 0)]).toEqual(near([0.0078125, 0.453125, 1], 10));
});

test("McNemar's p equals a count of coin tosses", () => {
  const agrees = fc.property(fc.nat(300), fc.nat(300), (onlyA, onlyB) => {
    const tosses = BigInt(onlyA + onlyB);
    let [ways, tail] = [1n, 0n];
    for (let heads = 0n; heads <= Math.min(onlyA, onlyB); heads += 1n) {
      tail += ways;
      ways = (ways * (tosses - heads)) / (heads + 1n);
    }
    expect(mcnemar(onlyA, onlyB) / Math.min(1, (2 * Number(tail)) / 2 ** Number(tosses))).toBeCloseTo(1, 8);
  });
  fc.assert(agrees, SEEDED);
});

test('it takes six cases changing one way to be more than noise', () => {
  expect(mcnemar(0, 5)).toBeGreaterThan(0.05);
  expect(mcnemar(0, 6)).toBeLessThan(0.05);
});

test('swapping the sides mirrors the difference and its interval, which is never empty or out of range', () => {
  const mirrors = fc.property(fc.nat(60), fc.nat(20), fc.nat(20), fc.nat(60), (both, onlyA, onlyB, neither) => {
    fc.pre(both + onlyA + onlyB + neither > 0);
    const { difference, interval, p } = pairedTest(table(both, onlyA, onlyB, neither));
    const swapped = pairedTest(table(both, onlyB, onlyA, neither));
    expect([swapped.difference, ...swapped.interval, swapped.p]).toEqual(
      near([-difference, -interval[1], -interval[0], p]),
    );
    expect(covers(interval, difference) && interval[0] >= -1 && interval[1] <= 1).toBe(true);
    expect(interval[1]).toBeGreaterThan(interval[0]);
  });
  fc.assert(mirrors, SEEDED);
});

test.each([
  [0.8, 0.02, 0.12],
  [0.4, 0.15, 0.15],
])(
  'the interval covers the true difference about 95 times in 100 (both %d, only A %d, only B %d)',
  (both, onlyA, onlyB) => {
    const random = randomFrom(3);
    const covered = times(2000, () => {
      const cells = [0, 0, 0, 0];
      for (const lot of times(50, random))
        cells[[both, both + onlyA, both + onlyA + onlyB, 1].findIndex((edge) => lot < edge)] += 1;
      return covers(pairedTest(table(...cells)).interval, onlyB - onlyA);
    });
    expect(mean(covered)).toBeGreaterThan(0.935);
    expect(mean(covered)).toBeLessThan(0.98);
  },
);

test('with repeats, p is close to a count of every way to flip the signs, in any order of cases', () => {
  const rate = fc.nat(4).map((passes) => passes / 4);
  const agrees = fc.property(fc.array(fc.record({ a: rate, b: rate }), { minLength: 2, maxLength: 9 }), (cases) => {
    const counts = [...cases, { a: 0.5, b: 0.5 }].map((pair) => ({ ...pair, cases: 1 }));
    const sumWith = (signs) =>
      Math.abs(cases.reduce((sum, { a, b }, at) => sum + (b - a) * ((signs >> at) & 1 ? -1 : 1), 0));
    const exact = mean(times(2 ** cases.length, (signs) => sumWith(signs) >= sumWith(0)));
    const { p, test: name } = pairedTest(counts);
    expect(name).toBe('sign-flip');
    expect(Math.abs(p - exact)).toBeLessThan(0.02);
    expect(pairedTest(counts.toReversed()).p).toBe(p);
  });
  fc.assert(agrees, { ...SEEDED, numRuns: 40 });
});

test('hundreds of equal changes give the same p with repeats as without', () => {
  const { p } = pairedTest([
    { a: 0.5, b: 1, cases: 200 },
    { a: 0.5, b: 0, cases: 170 },
  ]);
  expect(Math.abs(p - mcnemar(170, 200))).toBeLessThan(0.012);
});

test('no shared cases give no test', () => {
  expect(pairedTest([])).toBeNull();
});

test("Holm's adjustment steps down, keeps the order and never passes 1", () => {
  expect(holm([0.04, 0.01, 0.03, 0.005])).toEqual(near([0.06, 0.03, 0.06, 0.02]));
  expect(holm([0.02, 0.02, 0.9, 0.8])).toEqual(near([0.08, 0.08, 1, 1]));
});

test('cases that all change alike give no interval, since one of no width would claim certainty', () => {
  expect(pairedTest([{ a: 1 / 3, b: 1 / 3, cases: 5 }])).toMatchObject({ difference: 0, interval: null, p: 1 });
  const alike = [0, 1, 2].map((passes) => ({ a: passes / 3, b: (passes + 1) / 3, cases: 1 }));
  expect(pairedTest(alike).interval).toBeNull();
});
