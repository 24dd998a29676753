import { randomUUID } from 'node:crypto';
import type { Client } from '@temporalio/client';
import { isAlive } from '../lib/processes.ts';
import { SHARED_QUEUE } from './connect.ts';

const OWNER = /-pid(\d+)-[\da-f-]{36}$/;

/** A task queue that only this command's worker serves. */
export function ownQueue(): string {
  return `${SHARED_QUEUE}-pid${process.pid}-${randomUUID()}`;
}

/**
 * A workflow on the queue of a killed command would be listed as running for ever. Its run is in the store, for `resume`.
 * Only for the embedded server, whose commands are all on this machine.
 */
export async function endAbandonedWorkflows({ workflow }: Client): Promise<void> {
  for await (const { workflowId, runId, taskQueue } of workflow.list({ query: 'ExecutionStatus = "Running"' })) {
    const pid = OWNER.exec(taskQueue)?.[1];
    if (pid === undefined || isAlive(Number(pid))) continue;
    // It may have ended with its parent, or been ended by another command.
    await workflow
      .getHandle(workflowId, runId)
      .terminate('The command that served it has died.')
      .catch(() => {});
  }
}
