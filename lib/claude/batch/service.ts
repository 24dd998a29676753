import type Anthropic from '@anthropic-ai/sdk';
import { Interruption } from '../../errors.ts';
import { type Diagnosis, describeFailure, diagnose, explainRefusal } from '../failures.ts';
import type { CallContext } from '../live.ts';

const SERVICE = 'The Message Batches API';

/** Reading or cancelling twice costs nothing, so here the SDK may retry. */
export const REPEATABLE = { maxRetries: 3 };

export type BatchContext = Omit<CallContext, 'writer' | 'allowance'>;

export type Batches = Anthropic['messages']['batches'];

/** Uses the batch endpoints. If they fail, the halt is raised: for another try, or for good. */
export async function withBatches<T>(context: BatchContext, use: (batches: Batches) => Promise<T>): Promise<T> {
  const startedAt = performance.now();
  try {
    const result = await use(context.api.endpoints.direct.messages.batches);
    context.api.healthOf(SERVICE).succeeded(0);
    return result;
  } catch (error) {
    throw error instanceof Interruption ? error : haltFor(context, diagnose(error), startedAt);
  }
}

function haltFor({ api, halt }: BatchContext, { kind, failure }: Diagnosis, startedAt: number): Interruption {
  return kind === 'refused' || kind === 'rejected'
    ? halt.raise({ cause: 'refused', message: explainRefusal(failure, 'the batch') })
    : halt.raise(api.outage(SERVICE, describeFailure(failure), startedAt));
}
