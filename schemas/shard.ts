export interface ShardSize {
  results: number;
  bytes: number;
}

export interface ShardIndex {
  shards: ShardSize[];
  /** In the order of the plan's candidates. */
  resultsByCandidate: number[];
}

export interface PendingShard extends ShardSize {
  shard: number;
  /** What it has been billed, or may have been. */
  committedUsd: number;
  /** In a race, the places in the plan of the candidates to run. */
  only?: number[];
}

/** The most that a shard may have been billed when an activity ends, counting what it was billed before. */
export interface Ceiling {
  usd: number;
  /** No other shard holds any of the budget, so running out here ends the run. */
  isLast: boolean;
}

/** What one activity is asked to do. */
export interface ShardTask extends Pick<PendingShard, 'shard' | 'only'> {
  runId: string;
  ceiling: Ceiling | null;
}

export interface ShardReport {
  committedUsd: number;
  /** Calls noted for the next batch. */
  waiting: number;
}

/** What is left of a run, a page at a time. */
export interface Backlog {
  shards: PendingShard[];
  laterShards: number;
  totalShards: number;
  /** Null with no budget. */
  freeUsd: number | null;
  hasOpenBatches: boolean;
  isRace: boolean;
}
