import type { WorkflowHandle } from '@temporalio/client';
import { CANCELLED } from '../../schemas/workflow.ts';
import { EXIT } from '../exit-codes.ts';
import type { ProgressLine } from './progress-line.ts';
import type { Session } from './session.ts';

export interface Interruptible {
  usesBatches: boolean;
  howToGoOn(): string;
}

/**
 * Ctrl-C cancels the workflow, and a second one quits at once. SIGTERM is nobody's wish to give up what has been ordered,
 * so it leaves batches, and a cluster's work, running. Returns a function that restores the default handling.
 */
export function cancelOnSignals(
  { worker }: Session,
  handle: WorkflowHandle,
  line: ProgressLine,
  { usesBatches, howToGoOn }: Interruptible,
): () => void {
  let isCancelling = false;
  const onSignal = (signal: NodeJS.Signals): void => {
    if (isCancelling || (signal === 'SIGTERM' && (usesBatches || !worker))) {
      line.tellOnce(howToGoOn());
      process.exit(EXIT.incomplete);
    }
    isCancelling = true;
    // The cancel would reach the worker only with its next heartbeat.
    worker?.scopes.halt.raise(CANCELLED);
    line.tellOnce(
      'Stopping. Waiting for the replies that are already paid for; press Ctrl-C again to quit without them.',
    );
    handle.cancel().catch(() => {});
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  return () => process.off('SIGINT', onSignal).off('SIGTERM', onSignal);
}
