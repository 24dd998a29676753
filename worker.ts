import { readFileSync } from 'node:fs';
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

/** Returns at once: the workflow thread takes a quarter of a second to start, which the caller can put to use. */
export function startWorker(
  { connection, client }: Pick<Engine, 'connection' | 'client'>,
  store: Store,
  { taskQueue, tuning, ...options }: ScopeOptions & { taskQueue: string; tuning?: Partial<WorkerOptions> },
): RunningWorker {
  const scopes = new Scopes(store, options);
  const creating = Worker.create({
    connection,
    namespace: client.options.namespace,
    taskQueue,
    workflowBundle: { code: readFileSync(builtFile('workflows.js'), 'utf8') },
    activities: createActivities(scopes),
    maxHeartbeatThrottleInterval: '500 ms',
    // Otherwise a workflow whose worker has died waits ten seconds for it.
    stickyQueueScheduleToStartTimeout: '1 second',
    ...tuning,
  });
  const stopped = creating.then((worker) => worker.run()).finally(() => scopes.close());
  // Nobody may be waiting on it yet when it fails.
  stopped.catch(() => {});
  return {
    scopes,
    stopped,
    async stop(): Promise<void> {
      const worker = await creating;
      if (worker.getState() === 'RUNNING') worker.shutdown();
      return stopped;
    },
  };
}
