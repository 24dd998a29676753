import { hash } from 'node:crypto';

/** A seeded order that depends on the items' ids alone, so reordering or adding items leaves the others' order as it was. */
export function shuffled<T>(items: T[], idOf: (item: T) => string, seed: number): T[] {
  return items
    .map((item) => ({ item, rank: Number.parseInt(hash('sha256', `${seed}:${idOf(item)}`).slice(0, 13), 16) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
