import fc from 'fast-check';
import { expect, test } from 'vitest';
import { casesToConfirm, costPerSuccessInterval, tInterval, wilson, Z } from '../../lib/statistics/intervals.ts';
import { covers, mean, near, randomFrom, SEEDED, times } from './support.ts';

test.each([
  [42, 50, 0.714858, 0.916626],
  [50, 50, 0.928652, 1],
  [0, 10, 0, 0.277533],
  [9, 10, 0.59585, 0.982124],
])('the interval of %i in %i is the one that scipy and statsmodels give', (passed, cases, low, high) => {
  expect(wilson(passed / cases, cases)).toEqual(near([low, high]));
});

test('the quantiles are those of scipy', () => {
  const quantile = (size) => tInterval({ mean: 0, deviation: Math.sqrt(size), size })[1];
  expect([Z, quantile(10), quantile(50)]).toEqual(near([1.959964, 2.262157, 2.009575]));
});

test('one case gives a mean no interval', () => {
  expect(tInterval({ mean: 3, deviation: 0, size: 1 })).toBeNull();
});

test('an interval holds its rate, stays within 0 and 1, mirrors for failures and narrows with more cases', () => {
  const samples = fc.integer({ min: 1, max: 5000 }).chain((cases) => fc.tuple(fc.nat(cases), fc.constant(cases)));
  const holds = fc.property(samples, ([passed, cases]) => {
    const rate = passed / cases;
    const [low, high] = wilson(rate, cases);
    expect([0, low, rate, high, 1].toSorted((a, b) => a - b)).toEqual([0, low, rate, high, 1]);
    expect(wilson((cases - passed) / cases, cases)).toEqual(near([1 - high, 1 - low], 10));
    const [closerLow, closerHigh] = wilson(rate, cases * 2);
    expect(closerHigh - closerLow).toBeLessThan(high - low);
  });
  fc.assert(holds, SEEDED);
});

test('the number of cases that would confirm a bar is the least that does', () => {
  expect(casesToConfirm(1, 0.9)).toBe(35);
  expect(casesToConfirm(0.9, 0.9)).toBeNull();
  const isLeast = fc.property(fc.integer({ min: 50, max: 95 }), fc.integer({ min: 1, max: 5 }), (percent, margin) => {
    const [bar, rate] = [percent / 100, (percent + margin) / 100];
    const cases = casesToConfirm(rate, bar);
    expect(wilson(rate, cases)[0]).toBeGreaterThanOrEqual(bar);
    expect(wilson(rate, cases - 1)[0]).toBeLessThan(bar);
  });
  fc.assert(isLeast, SEEDED);
});

test('with repeats that mostly agree, an interval on cases covers the true rate and one on results does not', () => {
  const random = randomFrom(1);
  const rates = times(1000, () => {
    const chances = times(50, () => (random() < 0.8 ? 0.98 : 0.08));
    return mean(chances.flatMap((chance) => times(5, () => random() < chance)));
  });
  expect(mean(rates.map((rate) => covers(wilson(rate, 50), 0.8)))).toBeGreaterThan(0.95);
  expect(mean(rates.map((rate) => covers(wilson(rate, 250), 0.8)))).toBeLessThan(0.8);
});

test('the interval of cost per success covers the true value about 95% of the time, where failures cost more', () => {
  const random = randomFrom(2);
  const truth = (0.8 * 1 + 0.2 * 2) / 0.8;
  const covered = times(2000, () => {
    const passes = times(50, () => Number(random() < 0.8));
    const costs = passes.map((passed) => (2 - passed) * (0.5 + random()));
    const [rate, cost] = [mean(passes), mean(costs)];
    const variance = mean(costs.map((one) => (one - cost) ** 2));
    const covariance = mean(costs.map((one, at) => (one - cost) * (passes[at] - rate)));
    const sample = { mean: cost, deviation: Math.sqrt((variance * 50) / 49), size: 50 };
    return covers(
      costPerSuccessInterval(cost / rate, rate, sample, covariance / Math.sqrt(variance * rate * (1 - rate)) || 0),
      truth,
    );
  });
  expect(mean(covered)).toBeGreaterThan(0.93);
  expect(mean(covered)).toBeLessThan(0.98);
});
