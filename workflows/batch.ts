import { sleep, workflowInfo } from '@temporalio/workflow';
import type { Stop } from '../schemas/run.ts';
import { stage } from './stage.ts';
import { showStatus } from './status.ts';

const POLL_MS = { first: 1000, longest: 120_000, growth: 1.4 };

export async function submitBatches(runId: string): Promise<Stop | null> {
  showStatus({ stage: 'Submitting batches' });
  const { value: heldBack, stop } = await stage('Submit batches').submitBatches(runId);
  if (heldBack) {
    const note = `The budget splits this batch: ${heldBack} more requests wait until its cost is known.`;
    showStatus({ stage: 'Waiting for batches', note });
  }
  return stop;
}

/** Polls on timers and collects each batch as it ends. It returns early when the history has grown long. */
export async function awaitBatches(runId: string, { cancel }: { cancel: boolean }): Promise<Stop | null> {
  let refusal: Stop | null = null;
  for (let waitMs = POLL_MS.first; ; waitMs = Math.min(POLL_MS.longest, waitMs * POLL_MS.growth)) {
    const { value: batches, stop } = await stage(cancel ? 'Cancel batches' : 'Poll batches').pollBatches(runId, cancel);
    if (!batches) return stop;

    for (const nonce of batches.ended) {
      const collected = await stage('Collect a batch').collectBatch(runId, nonce);
      if (collected.stop?.cause !== 'cancelled') refusal ??= collected.stop;
    }
    if (batches.running === 0 || refusal || (!cancel && workflowInfo().continueAsNewSuggested)) return refusal;

    const progress = `${batches.requests} requests in ${batches.running === 1 ? '1 batch' : `${batches.running} batches`}`;
    showStatus({ stage: cancel ? 'Cancelling batches' : 'Waiting for batches', progress });
    await sleep(Math.round(waitMs), { summary: 'Wait for batches' });
  }
}
