import type { TableName } from '../../schemas/tables.ts';

const padded = (shard: number): string => String(shard).padStart(6, '0');

/** Where everything about a run is kept. */
export const keys = {
  runs: 'runs',
  run: (runId: string): string => `runs/${runId}`,
  record: (runId: string): string => `runs/${runId}/run.json`,
  plan: (runId: string): string => `runs/${runId}/plan.json`,
  shardIndex: (runId: string): string => `runs/${runId}/shards.json`,
  shard: (runId: string, shard: number): string => `runs/${runId}/shards/${padded(shard)}.json`,
  journals: (runId: string): string => `runs/${runId}/journal`,
  journal: (runId: string, shard: number): string => `runs/${runId}/journal/${padded(shard)}`,
  tallies: (runId: string): string => `runs/${runId}/tallies`,
  tally: (runId: string, shard: number): string => `runs/${runId}/tallies/${padded(shard)}.json`,
  table: (runId: string, table: TableName): string => `runs/${runId}/${table}`,
  tablePart: (runId: string, table: TableName, shard: number): string =>
    `runs/${runId}/${table}/${padded(shard)}.parquet`,
  summary: (runId: string): string => `runs/${runId}/summary.json`,
};
