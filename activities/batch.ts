import { collectBatch as collect } from '../lib/claude/batch/collect.ts';
import { pollBatches as poll } from '../lib/claude/batch/poll.ts';
import type { BatchContext } from '../lib/claude/batch/service.ts';
import { submitWanted } from '../lib/claude/batch/submit.ts';
import type { Scopes } from '../lib/run/scopes.ts';
import type { BatchProgress } from '../schemas/batch.ts';
import type { Stoppable } from '../schemas/run.ts';
import { stoppable } from './stoppable.ts';

/** Its value is the number of calls that the budget held back for a later batch. */
export function submitBatches(scopes: Scopes, runId: string): Promise<Stoppable<number>> {
  return inBatchContext(scopes, runId, submitWanted);
}

export function pollBatches(scopes: Scopes, runId: string, cancel: boolean): Promise<Stoppable<BatchProgress>> {
  return inBatchContext(scopes, runId, (context) => poll(context, cancel));
}

export function collectBatch(scopes: Scopes, runId: string, nonce: string): Promise<Stoppable<void>> {
  return inBatchContext(scopes, runId, (context) => collect(context, nonce));
}

function inBatchContext<T>(
  scopes: Scopes,
  runId: string,
  work: (context: BatchContext) => Promise<T>,
): Promise<Stoppable<T>> {
  return stoppable(scopes, runId, ({ store, run, plan, api }, halt) =>
    work({ store, run, prices: plan.prices, api, halt }),
  );
}
