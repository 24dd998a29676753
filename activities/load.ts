import { readBacklog } from '../lib/run/backlog.ts';
import type { Scopes } from '../lib/run/scopes.ts';
import { readRun } from '../lib/store/runs.ts';
import type { Backlog } from '../schemas/shard.ts';
import { withHeartbeat } from './stoppable.ts';

export function load({ store }: Scopes, runId: string): Promise<Backlog> {
  return withHeartbeat(async () => readBacklog(store, await readRun(store, runId)));
}
