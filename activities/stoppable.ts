import { ApplicationFailure, Context } from '@temporalio/activity';
import { Halt, type HaltReason, reasonFor } from '../lib/claude/halt.ts';
import { Interruption } from '../lib/errors.ts';
import type { RunScope, Scopes } from '../lib/run/scopes.ts';
import type { Stop, Stoppable } from '../schemas/run.ts';
import { CANCELLED } from '../schemas/workflow.ts';

/** A heartbeat is also how a cancel reaches the worker. */
const HEARTBEAT_MS = 500;

/** The causes that no other shard could get past either. */
const ENDS_THE_RUN = new Set<HaltReason['cause']>(['refused', 'fault', 'outage']);

export async function withHeartbeat<T>(work: () => Promise<T>): Promise<T> {
  const context = Context.current();
  const timer = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}

/** Runs work that may spend money. A reason to stop is returned to the workflow; a reason to retry is thrown to Temporal. */
export function stoppable<T>(
  scopes: Scopes,
  runId: string,
  work: (scope: RunScope, halt: Halt) => Promise<T>,
): Promise<Stoppable<T>> {
  const halt = new Halt();
  const unlinks = [halt.follow(scopes.halt), followTemporal(halt)];
  return withHeartbeat(async () => {
    let value: T | null = null;
    try {
      value = await scopes.use(runId, (scope) => {
        unlinks.push(halt.follow(scope.halt));
        halt.signal.addEventListener('abort', () => {
          if (halt.reason && ENDS_THE_RUN.has(halt.reason.cause)) scope.halt.raise(halt.reason);
        });
        return work(scope, halt);
      });
    } catch (error) {
      if (!(error instanceof Interruption)) halt.raise(reasonFor(error));
    } finally {
      for (const unlink of unlinks) unlink();
    }
    return { value, stop: stopOrRetry(halt.reason) };
  });
}

function followTemporal(halt: Halt): () => void {
  const context = Context.current();
  const raise = (): void => {
    const isCancel = context.cancellationDetails?.cancelRequested;
    halt.raise(
      isCancel
        ? CANCELLED
        : { cause: 'retry', message: 'The worker gave this stage up; another attempt will go on from the journal.' },
    );
  };
  context.cancellationSignal.addEventListener('abort', raise);
  return () => context.cancellationSignal.removeEventListener('abort', raise);
}

function stopOrRetry(reason: HaltReason | undefined): Stop | null {
  if (reason?.cause === 'retry') throw ApplicationFailure.retryable(reason.message, 'TryAgain');
  return reason ?? null;
}
