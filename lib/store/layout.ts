import type { TableName } from '../../schemas/tables.ts';

export const DEFAULT_STORE = '.evalpipe';

const padded = (shard: number): string => String(shard).padStart(6, '0');

/** Where everything is kept. */
export const keys = {
  replies: 'replies',
  reply: (callKey: string): string => `replies/${callKey.slice(0, 2)}/${callKey}.json`,
  nights: 'nights',
  labels: 'labels',
  runs: 'runs',
  run: (runId: string): string => `runs/${runId}`,
  record: (runId: string): string => `runs/${runId}/run.json`,
  plan: (runId: string): string => `runs/${runId}/plan.json`,
  hookFiles: (runId: string): string => `runs/${runId}/hooks.json`,
  shardIndex: (runId: string): string => `runs/${runId}/shards.json`,
  shard: (runId: string, shard: number): string => `runs/${runId}/shards/${padded(shard)}.json`,
  journals: (runId: string): string => `runs/${runId}/journal`,
  journal: (runId: string, shard: number): string => `runs/${runId}/journal/${padded(shard)}`,
  tallies: (runId: string): string => `runs/${runId}/tallies`,
  tally: (runId: string, shard: number): string => `runs/${runId}/tallies/${padded(shard)}.json`,
  table: (runId: string, table: TableName): string => `runs/${runId}/${table}`,
  tablePart: (runId: string, table: TableName, shard: number): string =>
    `runs/${runId}/${table}/${padded(shard)}.parquet`,
  allWanted: (runId: string): string => `runs/${runId}/wanted`,
  wanted: (runId: string, stage: string, shard: number): string =>
    `runs/${runId}/wanted/${stage}-${padded(shard)}.json`,
  batches: (runId: string): string => `runs/${runId}/batches`,
  batch: (runId: string, nonce: string): string => `runs/${runId}/batches/${nonce}.json`,
  batchItems: (runId: string, nonce: string): string => `runs/${runId}/batch-items/${nonce}.json`,
  sampledNight: (runId: string): string => `runs/${runId}/night.json`,
  delivery: (runId: string): string => `runs/${runId}/webhook.json`,
  earlyStops: (runId: string): string => `runs/${runId}/early-stops`,
  earlyStop: (runId: string, candidate: number): string => `runs/${runId}/early-stops/${padded(candidate)}.json`,
  measures: (runId: string): string => `runs/${runId}/measures.json`,
  summary: (runId: string): string => `runs/${runId}/summary.json`,
};
