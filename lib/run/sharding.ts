import type { Case, Plan } from '../../schemas/plan.ts';
import type { ShardSize } from '../../schemas/shard.ts';
import { candidatesOf } from './results.ts';

export const FEWEST_RESULTS = 20;
export const MOST_RESULTS = 500;
export const MOST_BYTES = 4_000_000;
const SHARDS_OF_A_SMALL_RUN = 12;

export interface Shard extends ShardSize {
  cases: Case[];
  /** Each case as JSON. */
  lines: string[];
}

interface SizedCase extends ShardSize {
  item: Case;
  line: string;
}

/**
 * Cuts a stream of cases into shards, keeping each case's results together. A small run gets small shards, so that it
 * still spreads over workers and its tables fill as it goes. Cases are held back only until the run proves to be large.
 */
export async function* cutShards(plan: Plan, cases: AsyncIterable<Case> | Iterable<Case>): AsyncGenerator<Shard> {
  const held: SizedCase[] = [];
  const size: ShardSize = { results: 0, bytes: 0 };
  let lookahead = SHARDS_OF_A_SMALL_RUN;

  const take = (results: number): Shard => {
    const shard = takeShard(held, results);
    size.results -= shard.results;
    size.bytes -= shard.bytes;
    return shard;
  };

  for await (const item of cases) {
    const line = JSON.stringify(item);
    const results = candidatesOf(plan, item).length * plan.repeats;
    held.push({ item, line, results, bytes: line.length });
    size.results += results;
    size.bytes += line.length;
    while (size.results >= MOST_RESULTS * lookahead || size.bytes >= MOST_BYTES * lookahead) {
      lookahead = 1;
      yield take(MOST_RESULTS);
    }
  }

  const results = Math.max(FEWEST_RESULTS, size.results / lookahead);
  while (held.length > 0) yield take(results);
}

function takeShard(held: SizedCase[], results: number): Shard {
  const shard: Shard = { cases: [], lines: [], results: 0, bytes: 0 };
  for (const next of held) {
    if (shard.results >= results || shard.bytes >= MOST_BYTES) break;
    shard.cases.push(next.item);
    shard.lines.push(next.line);
    shard.results += next.results;
    shard.bytes += next.bytes;
  }
  held.splice(0, shard.cases.length);
  return shard;
}
