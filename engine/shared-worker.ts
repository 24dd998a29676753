import type { Context } from '@temporalio/activity';
import type { ActivityInterceptors, WorkerOptions } from '@temporalio/worker';
import { messageOf } from '../lib/errors.ts';
import { FEWEST_RESULTS } from '../lib/run/sharding.ts';
import type { Stoppable } from '../schemas/run.ts';
import type { ShardTask } from '../schemas/shard.ts';

export type Log = (level: 'info' | 'warn' | 'error', message: string, fields?: Record<string, unknown>) => void;

/** How a worker behaves when others share its task queue. */
export function sharedWorkerOptions(concurrency: number | undefined, log: Log): Partial<WorkerOptions> {
  return {
    // Enough shards to keep its calls in flight, and one in hand. Any more would wait here while another worker idles.
    maxConcurrentActivityTaskExecutions: concurrency && Math.ceil(concurrency / FEWEST_RESULTS) + 1,
    // With few polls each, workers take shards in turn, and none goes straight to the one that ran the workflow.
    maxConcurrentActivityTaskPolls: 2,
    maxEagerActivityReservationsPerWorkflowTask: 0,
    // Each heartbeat is a write to the cluster's database.
    maxHeartbeatThrottleInterval: '2 seconds',
    interceptors: { activity: [(context) => loggingStages(context, log)] },
  };
}

function loggingStages({ info }: Context, log: Log): ActivityInterceptors {
  return {
    inbound: {
      async execute(input, next): Promise<unknown> {
        const startedAt = performance.now();
        const [first] = input.args as [string | Partial<ShardTask> | undefined];
        const { runId, shard } = typeof first === 'string' ? { runId: first, shard: undefined } : (first ?? {});
        const fields = (): Record<string, unknown> => ({
          run_id: runId,
          stage: info.activityType,
          shard,
          attempt: info.attempt,
          duration_ms: Math.round(performance.now() - startedAt),
        });
        try {
          const result = await next(input);
          const stop = (result as Partial<Stoppable<unknown>> | undefined)?.stop;
          if (stop) log('warn', 'Stage stopped', { ...fields(), cause: stop.cause, reason: stop.message });
          else log('info', 'Stage finished', fields());
          return result;
        } catch (error) {
          log('warn', 'Stage failed', { ...fields(), reason: messageOf(error) });
          throw error;
        }
      },
    },
  };
}
