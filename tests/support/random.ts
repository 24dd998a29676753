import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';

/** A seeded stand-in for `Math.random`. */
export function seeded(seed) {
  const generator = mersenne(seed);
  return () => uniformFloat64(generator);
}
