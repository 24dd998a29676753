import { Worker, type WorkerOptions } from '@temporalio/worker';
import { createActivities } from './activities/index.ts';
import type { Engine } from './engine/connect.ts';
import { builtFile } from './lib/package.ts';
import { type ScopeOptions, Scopes } from './lib/run/scopes.ts';
import type { Store } from './lib/store/store.ts';

export interface RunningWorker {
  scopes: Scopes;
  /** Settles when the worker has stopped, and rejects if it failed. */
  stopped: Promise<void>;
  /** Takes no more work, and waits for the calls in flight. */
  stop(): Promise<void>;
}

export async function startWorker(
  { connection, client }: Pick<Engine, 'connection' | 'client'>,
  store: Store,
  { taskQueue, tuning, ...options }: ScopeOptions & { taskQueue: string; tuning?: Partial<WorkerOptions> },
): Promise<RunningWorker> {
  const scopes = new Scopes(store, options);
  const worker = await Worker.create({
    connection,
    namespace: client.options.namespace,
    taskQueue,
    workflowBundle: { codePath: builtFile('workflows.js') },
    activities: createActivities(scopes),
    maxHeartbeatThrottleInterval: '500 ms',
    // Otherwise a workflow whose worker has died waits ten seconds for it.
    stickyQueueScheduleToStartTimeout: '1 second',
    ...tuning,
  });
  const stopped = worker.run().finally(() => scopes.close());
  return {
    scopes,
    stopped,
    stop(): Promise<void> {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      return stopped;
    },
  };
}
