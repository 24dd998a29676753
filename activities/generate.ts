import { generateStage } from '../lib/run/generate.ts';
import type { Scopes } from '../lib/run/scopes.ts';
import { workOnShard } from '../lib/run/shard-work.ts';
import type { Stoppable } from '../schemas/run.ts';
import type { ShardReport, ShardTask } from '../schemas/shard.ts';
import { stoppable } from './stoppable.ts';

export function generate(scopes: Scopes, task: ShardTask): Promise<Stoppable<ShardReport>> {
  return stoppable(scopes, task.runId, (scope, halt) => workOnShard(scope, generateStage, task, halt));
}
