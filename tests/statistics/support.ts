import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { expect } from 'vitest';

export const SEEDED = { seed: 7, numRuns: 200 };

export const near = (values, digits = 6) => values.map((value) => expect.closeTo(value, digits));

export function randomFrom(seed) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  return () => uniformFloat64(generator);
}

export const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

export const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;

export const covers = ([low, high], value) => low <= value && value <= high;
