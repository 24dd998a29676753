import type { Candidate } from './plan.ts';
import type { Backlog } from './shard.ts';

/** Why a candidate was stopped early. */
export interface EarlyStop {
  cause: 'failures' | 'cost';
  /** Whether the remaining cases could not have changed it. Otherwise they were only very unlikely to. */
  certain: boolean;
  after_cases: number;
  /** With the cause `cost`, the finished candidate that is cheaper. */
  rival: Candidate | null;
}

/** The work between two looks at the standings. One with no shards ends the race. */
export interface Round extends Backlog {
  standings: string;
}
