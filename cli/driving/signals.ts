import type { WorkflowHandle } from '@temporalio/client';
import { CANCELLED } from '../../schemas/workflow.ts';
import { EXIT } from '../exit-codes.ts';
import { onStopRequest } from '../stop-requests.ts';
import type { ProgressLine } from './progress-line.ts';
import type { Session } from './session.ts';

export interface Interruptible {
  usesBatches: boolean;
  howToGoOn(): string;
}

/**
 * Ctrl-C cancels the workflow, and a second one quits at once. SIGTERM or a closed terminal is nobody's wish to give up
 * what has been ordered, so it leaves batches, and a cluster's work, running. Returns a function that restores the
 * default handling.
 */
export function cancelOnSignals(
  { worker }: Session,
  handle: WorkflowHandle,
  line: ProgressLine,
  { usesBatches, howToGoOn }: Interruptible,
): () => void {
  return onStopRequest((signal, isRepeat) => {
    if (isRepeat || (signal !== 'SIGINT' && (usesBatches || !worker))) {
      line.tellOnce(howToGoOn());
      process.exit(EXIT.incomplete);
    }
    // The cancel would reach the worker only with its next heartbeat.
    worker?.scopes.halt.raise(CANCELLED);
    line.tellOnce(
      'Stopping. Waiting for the replies that are already paid for; press Ctrl-C again to quit without them.',
    );
    handle.cancel().catch(() => {});
  });
}
