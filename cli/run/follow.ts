import { setTimeout as sleep } from 'node:timers/promises';
import { CancelledFailure, ServiceError, WorkflowFailedError, type WorkflowHandle } from '@temporalio/client';
import { BrokenRun, messageOf } from '../../lib/errors.ts';
import { plainText } from '../../lib/reports/format.ts';
import { STATUS_QUERY, type WorkflowStatus } from '../../schemas/workflow.ts';
import type { ProgressLine } from './progress-line.ts';

const ASK_MS = 1500;
const PATIENCE_WITH_TEMPORAL_MS = 60_000;

/**
 * Waits for a workflow to end, and meanwhile passes on what it says it is doing and why a stage is being retried.
 * A cancelled workflow has no result.
 */
export async function followWorkflow<T>(
  handle: WorkflowHandle,
  line: ProgressLine,
  onStatus: (status: WorkflowStatus) => void | Promise<void>,
): Promise<T | undefined> {
  const ended = new AbortController();
  const watching = watch(handle, line, onStatus, ended.signal);
  try {
    return await resultOf<T>(handle);
  } catch (error) {
    if (error instanceof WorkflowFailedError && error.cause instanceof CancelledFailure) return undefined;
    throw new BrokenRun(deepestMessage(error));
  } finally {
    ended.abort();
    watching.catch(() => {});
  }
}

/** The embedded server is brought back if it dies, and a cluster may be restarting. */
async function resultOf<T>(handle: WorkflowHandle): Promise<T> {
  let lastFailureAt = 0;
  let failingSince = 0;
  while (true) {
    try {
      return await handle.result();
    } catch (error) {
      if (Date.now() - lastFailureAt > PATIENCE_WITH_TEMPORAL_MS) failingSince = Date.now();
      lastFailureAt = Date.now();
      if (!(error instanceof ServiceError) || lastFailureAt - failingSince > PATIENCE_WITH_TEMPORAL_MS) throw error;
      await sleep(ASK_MS);
    }
  }
}

async function watch(
  handle: WorkflowHandle,
  line: ProgressLine,
  onStatus: (status: WorkflowStatus) => void | Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  while (true) {
    await sleep(ASK_MS, undefined, { signal });
    const [described, status] = await Promise.allSettled([
      handle.describe(),
      handle.query<WorkflowStatus>(STATUS_QUERY),
    ]);
    if (signal.aborted) return;
    if (described.status === 'fulfilled') {
      const retry = described.value.raw.pendingActivities?.find(({ lastFailure }) => lastFailure?.message);
      if (retry?.lastFailure?.message) line.tellOnce(`Retrying a stage: ${plainText(retry.lastFailure.message)}`);
    }
    if (status.status === 'fulfilled') {
      if (status.value.note) line.tellOnce(status.value.note);
      await onStatus(status.value);
    }
  }
}

function deepestMessage(error: unknown): string {
  return error instanceof Error && error.cause ? deepestMessage(error.cause) : messageOf(error);
}
