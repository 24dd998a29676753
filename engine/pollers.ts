import type { WorkflowClient } from '@temporalio/client';
import { optionalTsToMs } from '@temporalio/common';

/** A worker asks again at least once a minute, but the server lists it for five after it has gone. */
const SILENT_MS = 90_000;

export async function hasWorker(client: WorkflowClient, taskQueue: string): Promise<boolean> {
  const { pollers } = await client.workflowService.describeTaskQueue({
    namespace: client.options.namespace,
    taskQueue: { name: taskQueue },
  });
  return pollers.some(({ lastAccessTime }) => Date.now() - (optionalTsToMs(lastAccessTime) ?? 0) < SILENT_MS);
}

export function describeNoWorker(client: WorkflowClient, taskQueue: string): string {
  return (
    `No worker is polling the task queue "${taskQueue}" in the namespace "${client.options.namespace}", so the run is ` +
    'waiting. Start `evalpipe worker` with the same Temporal settings and the same store.'
  );
}
