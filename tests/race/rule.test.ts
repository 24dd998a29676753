import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exceedsLimit } from '../../lib/statistics/betting.ts';
import { referee } from '../../lib/statistics/race.ts';
import { shuffled } from '../../lib/statistics/shuffle.ts';
import { BAR, lap, ORDERS, SCENARIOS, simulate } from './scenarios.ts';

const RULES = { bar: BAR, repeats: 1 };
const laps = (count, fields) => Array.from({ length: count }, () => lap(fields));
const runner = (cases, ...parts) => ({ cases, laps: parts.flat() });
const stopOf = (one, ...others) => referee([one, ...others], RULES).stops.get(one);

test.each(Object.keys(SCENARIOS).flatMap((scenario) => Object.keys(ORDERS).map((order) => [scenario, order])))(
  "a race names the full grid's winner at least 95 times in 100: %s, %s",
  (scenario, order) => {
    expect(simulate(scenario, { cases: 200, trials: 100, order }).agreement).toBeGreaterThanOrEqual(0.95);
  },
);

test('that holds with repeats, and at 1,000 cases', () => {
  expect(simulate('close', { cases: 100, trials: 100, repeats: 3 }).agreement).toBeGreaterThanOrEqual(0.95);
  expect(simulate('worst', { cases: 1000, trials: 60 }).agreement).toBeGreaterThanOrEqual(0.95);
});

test('it is the shuffle that makes a sorted dataset safe', () => {
  const unshuffled = simulate('easy', { cases: 200, trials: 40, order: 'hardest first', shuffle: false });
  expect(unshuffled.agreement).toBeLessThan(0.7);
});

test('an easy race of 1,000 cases takes a few rounds, not one for each wave', () => {
  const { rounds, saved } = simulate('easy', { cases: 1000, trials: 20 });
  expect(rounds).toBeLessThan(18);
  expect(saved).toBeGreaterThan(0.8);
});

test('a candidate exactly on the bar is stopped in at most 4% of shuffles, however often it is looked at', () => {
  const cases = Array.from({ length: 300 }, (_, at) => at);
  const stopped = Array.from({ length: 500 }, (_, seed) => {
    const failures = shuffled(cases, String, seed).map((at) => Number(at < 30));
    return exceedsLimit(failures, { size: 300, limit: 30 }, 0.04);
  }).filter(Boolean);
  expect(stopped.length).toBeLessThanOrEqual(20);
  expect(stopped).not.toContain('certain');
});

test('a stop is called certain exactly when passing every remaining case would not reach the bar', () => {
  const counts = fc.tuple(fc.nat(60), fc.nat(12), fc.nat(5), fc.nat(20), fc.integer({ min: 1, max: 60 }));
  const property = fc.property(counts, ([passed, failed, errors, ungraded, left]) => {
    const done = Object.entries({ passed, failed, errors, ungraded }).flatMap(([name, n]) => laps(n, { [name]: 1 }));
    const isHopeless = failed * 10 > passed + failed + errors + left;
    expect(stopOf(runner(done.length + left, done))?.certain ?? false).toBe(isHopeless);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test('errors stop nobody, where as many failures would', () => {
  const winner = runner(100, laps(100, { passed: 1, costUsd: 1.2 }));
  expect(stopOf(runner(100, laps(60, { errors: 1 })), winner)).toBeUndefined();
  expect(stopOf(runner(100, laps(60, { failed: 1 })), winner)).toEqual({ cause: 'failures', certain: true });
});

test('nobody is stopped for its cost until a cheaper candidate has run every case and met the bar', () => {
  const dear = runner(1000, laps(20, { passed: 1, costUsd: 6 }));
  expect(stopOf(dear, runner(1000, laps(999, { passed: 1 })))).toBeUndefined();
  expect(stopOf(dear, runner(1000, laps(899, { passed: 1 }), laps(101, { errors: 1 })))).toBeUndefined();
  expect(stopOf(dear, runner(1000, laps(1000, { passed: 1 })))).toEqual({ cause: 'cost', certain: false });
});

test("a leader's errors are allowed for, since mending them may make it dearer", () => {
  const leader = runner(100, laps(90, { passed: 1 }), laps(10, { errors: 1, costUsd: 0 }));
  expect(stopOf(runner(100, laps(99, { passed: 1, costUsd: 1.05 })), leader)).toBeUndefined();
});

test('a tie on cost, free models included, and an unknown price stop nobody', () => {
  for (const costUsd of [0, 0.1, null]) {
    const leader = runner(100, laps(100, { passed: 1, costUsd: costUsd ?? 1 }));
    expect(stopOf(runner(100, laps(99, { passed: 1, costUsd })), leader)).toBeUndefined();
  }
});

test('the shuffle depends on the seed and the ids, and not on the order of the file', () => {
  const ids = Array.from({ length: 50 }, (_, at) => `c${at}`);
  expect(shuffled(ids.toReversed(), String, 1)).toEqual(shuffled(ids, String, 1));
  expect(shuffled(ids, String, 2)).not.toEqual(shuffled(ids, String, 1));
  expect(shuffled(ids, String, 1).toSorted()).toEqual(ids.toSorted());
});
