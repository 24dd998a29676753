import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { sumBy } from '../sum.ts';
import { type Interval, tInterval, wilson } from './intervals.ts';

const SIGN_FLIPS = 9999;
const SEED = 20_240_607;

/** So many cases had the pass rate `a` on one side and `b` on the other. With no repeats a rate is 0 or 1. */
export interface PairCount {
  a: number;
  b: number;
  cases: number;
}

export interface PairedTest {
  /** The mean of b less a. */
  difference: number;
  interval: Interval | null;
  p: number;
  test: 'mcnemar' | 'sign-flip';
}

/** Whether two sides differ on the same cases. Null with no cases. */
export function pairedTest(counts: PairCount[]): PairedTest | null {
  const total = (value: (count: PairCount) => number): number => sumBy(counts, (count) => value(count) * count.cases);
  const size = total(() => 1);
  if (size === 0) return null;
  const difference = total(({ a, b }) => b - a) / size;

  if (counts.every(({ a, b }) => Number.isInteger(a) && Number.isInteger(b))) {
    const [both, onlyA, onlyB] = [
      total(({ a, b }) => a * b),
      total(({ a, b }) => +(a > b)),
      total(({ a, b }) => +(b > a)),
    ];
    const interval = newcombe(both, onlyA, onlyB, size - both - onlyA - onlyB);
    return { difference, interval, p: mcnemar(onlyA, onlyB), test: 'mcnemar' };
  }
  const deviation = Math.sqrt(total(({ a, b }) => (b - a - difference) ** 2) / (size - 1));
  // Cases that all change alike say nothing of the spread.
  const bounds = deviation > 1e-9 ? tInterval({ mean: difference, deviation, size }) : null;
  const interval: Interval | null = bounds && [Math.max(-1, bounds[0]), Math.min(1, bounds[1])];
  return { difference, interval, p: signFlip(counts), test: 'sign-flip' };
}

/** Exact and two-sided, from the cases that only one side passes. */
export function mcnemar(onlyA: number, onlyB: number): number {
  return onlyA === onlyB ? 1 : Math.min(1, 2 * binomialCdf(Math.min(onlyA, onlyB), onlyA + onlyB, 0.5));
}

/** Newcombe's interval for b less a: two Wilson intervals, joined by the correlation of the sides. */
function newcombe(both: number, onlyA: number, onlyB: number, neither: number): Interval {
  const size = both + onlyA + onlyB + neither;
  const [a, b] = [(both + onlyA) / size, (both + onlyB) / size];
  const [[aLow, aHigh], [bLow, bHigh]] = [wilson(a, size), wilson(b, size)];
  const cross = both * neither - onlyA * onlyB;
  const corrected = cross > 0 ? Math.max(0, cross - size / 2) : cross;
  const correlation = corrected && corrected / (size * size * Math.sqrt(a * (1 - a) * b * (1 - b)));
  const join = (x: number, y: number): number => Math.sqrt(Math.max(0, x * x + y * y - 2 * correlation * x * y));
  return [Math.max(-1, b - a - join(b - bLow, aHigh - a)), Math.min(1, b - a + join(bHigh - b, a - aLow))];
}

/** How often the differences would sum to as much if each one's sign were a coin toss. */
function signFlip(counts: PairCount[]): number {
  const casesBySize = new Map<number, number>();
  for (const { a, b, cases } of counts) {
    const size = Number(Math.abs(b - a).toFixed(12));
    if (size > 0) casesBySize.set(size, (casesBySize.get(size) ?? 0) + cases);
  }
  const sizes = [...casesBySize].sort(([x], [y]) => x - y);
  const observed = Math.abs(sumBy(counts, ({ a, b, cases }) => (b - a) * cases));
  const random = xoroshiro128plus(SEED);
  // A generator's first numbers still resemble its seed.
  random.jump();

  let asLarge = 0;
  for (let flip = 0; flip < SIGN_FLIPS; flip += 1) {
    let sum = 0;
    for (const [size, cases] of sizes) {
      let heads = 0;
      for (let left = cases; left > 0; left -= 32) heads += bitsSet(random.next() >>> Math.max(0, 32 - left));
      sum += size * (2 * heads - cases);
    }
    if (Math.abs(sum) >= observed - 1e-6) asLarge += 1;
  }
  return (asLarge + 1) / (SIGN_FLIPS + 1);
}

function bitsSet(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Holm's adjustment, so that several comparisons together raise no more false alarms than one. */
export function holm(pValues: number[]): number[] {
  const ascending = pValues.toSorted((x, y) => x - y);
  const scaled = ascending.map((p, rank) => Math.min(1, p * (pValues.length - rank)));
  return pValues.map((p) => Math.max(...scaled.slice(0, ascending.indexOf(p) + 1)));
}
