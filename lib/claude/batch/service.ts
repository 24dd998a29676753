import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import type Anthropic from '@anthropic-ai/sdk';
import { Interruption } from '../../errors.ts';
import { jsonLines } from '../../json-lines.ts';
import { type Diagnosis, describeFailure, diagnose, explainRefusal } from '../failures.ts';
import type { CallContext } from '../live.ts';

const SERVICE = 'The Message Batches API';

/** Reading or cancelling twice costs nothing, so here the SDK may retry. */
export const REPEATABLE = { maxRetries: 3 };

export type BatchContext = Omit<CallContext, 'writer' | 'allowance'>;

export type Batches = Anthropic['messages']['batches'];

type ResultLine = Anthropic.Messages.MessageBatchIndividualResponse;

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

/** The SDK would follow `results_url`, which names the API's own host even when the base URL is a gateway's. */
export async function* resultsOf({ api }: BatchContext, id: string): AsyncGenerator<ResultLine> {
  const path = `/v1/messages/batches/${encodeURIComponent(id)}/results`;
  const options = { ...REPEATABLE, stream: true, headers: { accept: 'application/binary' } };
  const { body } = await api.endpoints.direct.get(path, options).asResponse();
  for await (const line of jsonLines(Readable.fromWeb(body as ReadableStream))) {
    if (line !== '') yield JSON.parse(line);
  }
}

function haltFor({ api, halt }: BatchContext, { kind, failure }: Diagnosis, startedAt: number): Interruption {
  return kind === 'refused' || kind === 'rejected'
    ? halt.raise({ cause: 'refused', message: explainRefusal(failure, 'the batch') })
    : halt.raise(api.outage(SERVICE, describeFailure(failure), startedAt));
}
