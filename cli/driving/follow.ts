import { setTimeout as sleep } from 'node:timers/promises';
import { CancelledFailure, ServiceError, WorkflowFailedError, type WorkflowHandle } from '@temporalio/client';
import { SHARED_QUEUE } from '../../engine/connect.ts';
import { describeNoWorker, hasWorker } from '../../engine/pollers.ts';
import { BrokenRun, messageOf } from '../../lib/errors.ts';
import { plainText } from '../../lib/text.ts';
import { STATUS_QUERY, type WorkflowStatus } from '../../schemas/workflow.ts';
import type { ProgressLine } from './progress-line.ts';

const ASK_MS = 1500;
const PATIENCE_WITH_TEMPORAL_MS = 60_000;
const MOST_ASKS_UNTAKEN = 4;

type OnStatus = (status: WorkflowStatus) => void | Promise<void>;

/**
 * Waits for a workflow to end, and meanwhile passes on what it says it is doing and why a stage is being retried.
 * A cancelled workflow has no result.
 */
export async function followWorkflow<T>(
  handle: WorkflowHandle,
  line: ProgressLine,
  onStatus: OnStatus,
  firstAskMs = ASK_MS,
): Promise<T | undefined> {
  const ended = new AbortController();
  // A query that no worker takes would otherwise hold the process open.
  const keepAsking = async (ask: () => Promise<void>, firstMs: number): Promise<void> => {
    const { signal } = ended;
    for (let ms = firstMs; await sleep(ms, true, { signal }).catch(() => false); ms = Math.min(ASK_MS, ms * 1.25))
      await handle.client.withAbortSignal(signal, ask).catch(() => {});
  };
  void keepAsking(() => askStatus(handle, line, onStatus), firstAskMs);
  void keepAsking(troubleWatch(handle, line), ASK_MS);
  try {
    return await resultOf<T>(handle);
  } catch (error) {
    if (error instanceof WorkflowFailedError && error.cause instanceof CancelledFailure) return undefined;
    const message = deepestMessage(error);
    const advice = /^There is no run/.test(message) ? '\nA worker said this. Give every worker this same store.' : '';
    throw new BrokenRun(message + advice, { cause: error });
  } finally {
    ended.abort();
  }
}

/** Whether `followWorkflow` threw because the workflow failed, and not because it lost sight of it. */
export function hasFailed(error: unknown): boolean {
  return error instanceof Error && error.cause instanceof WorkflowFailedError;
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

/** Passes on what the workflow says of itself. Only a worker can answer this, so it may go unanswered. */
async function askStatus(handle: WorkflowHandle, line: ProgressLine, onStatus: OnStatus): Promise<void> {
  const status = await handle.query<WorkflowStatus>(STATUS_QUERY);
  if (status.note) line.tellOnce(status.note);
  await onStatus(status);
}

/** Passes on what the server knows: a stage that is being retried, and a queue that nobody serves. */
function troubleWatch(handle: WorkflowHandle, line: ProgressLine): () => Promise<void> {
  let asksUntaken = 0;
  return async () => {
    const { raw, taskQueue, status } = await handle.describe();
    const retry = raw.pendingActivities?.find(({ lastFailure }) => lastFailure?.message);
    if (retry?.lastFailure?.message) line.tellOnce(`Retrying a stage: ${plainText(retry.lastFailure.message)}`);
    if (taskQueue !== SHARED_QUEUE || status.name !== 'RUNNING') return;

    // A worker that has only just gone is still on the server's list, but a run that it never began gives it away.
    const isUntaken = Number(raw.workflowExecutionInfo?.historyLength) <= 2 && !raw.pendingWorkflowTask?.startedTime;
    asksUntaken = isUntaken ? asksUntaken + 1 : 0;
    if (asksUntaken >= MOST_ASKS_UNTAKEN || !(await hasWorker(handle.client, taskQueue)))
      line.tellOnce(describeNoWorker(handle.client, taskQueue));
  };
}

function deepestMessage(error: unknown): string {
  return error instanceof Error && error.cause ? deepestMessage(error.cause) : messageOf(error);
}
