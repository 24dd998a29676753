import { randomBytes } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { MessageRequest } from '../../schemas/messages.ts';
import { errorBody } from '../claude/wire.ts';
import { sendJson } from '../http.ts';
import { textOf } from './compose.ts';
import { sendFault } from './faults.ts';
import type { SimulatedModel } from './model.ts';
import type { SimulatorOptions } from './options.ts';

interface Item {
  custom_id: string;
  params: MessageRequest;
}

interface Batch {
  id: string;
  createdAt: number;
  items: Item[];
  wasCancelled: boolean;
  results?: { custom_id: string; result: { type: string } }[];
}

/** The Message Batches endpoints. A batch is worked through when it is first seen to be due. */
export class BatchesEndpoint {
  /** Oldest first. */
  readonly all: Batch[] = [];

  constructor(
    private readonly model: SimulatedModel,
    private readonly options: SimulatorOptions,
  ) {}

  create({ requests: items, betas }: { requests: Item[]; betas?: string[] }, url: URL, response: ServerResponse): void {
    const ids = new Set(items.map(({ custom_id }) => custom_id).filter((id) => /^[\w-]{1,64}$/.test(id)));
    const isValid =
      ids.size === items.length && ids.size > 0 && ids.size <= 100_000 && !items.some(({ params }) => params.betas);
    const fault = isValid
      ? this.options.batchFault?.('create')
      : { status: 400, message: 'Invalid requests or custom_id.' };
    if (!fault || fault === 'cut') {
      this.all.push({
        id: `msgbatch_${randomBytes(12).toString('hex')}`,
        createdAt: Date.now(),
        items: betas ? items.map((item) => ({ ...item, params: { ...item.params, betas } })) : items,
        wasCancelled: false,
      });
    }
    if (fault) sendFault(response, fault);
    else sendJson(response, 200, this.describe(this.all.at(-1) as Batch, url));
  }

  list(url: URL, response: ServerResponse): void {
    const newest = this.all.toReversed();
    const start = newest.findIndex(({ id }) => id === url.searchParams.get('after_id')) + 1;
    const end = start + Number(url.searchParams.get('limit') ?? 20);
    const data = newest.slice(start, end).map((batch) => this.describe(this.advance(batch), url));
    sendJson(response, 200, { data, has_more: end < newest.length, first_id: data[0]?.id, last_id: data.at(-1)?.id });
  }

  one(id: string, action: string | undefined, url: URL, response: ServerResponse): void {
    const batch = this.all.find((known) => known.id === id);
    const fault = batch ? this.options.batchFault?.(action === 'results' ? action : 'retrieve') : { status: 404 };
    if (fault || !batch) {
      sendFault(response, fault ?? 'drop');
    } else if (action === 'results') {
      const lines = (batch.results ?? []).toReversed().map((line) => `${JSON.stringify(line)}\n`);
      response.writeHead(200, { 'content-type': 'application/x-jsonl' }).end(lines.join(''));
    } else {
      if (action === 'cancel') batch.wasCancelled = true;
      sendJson(response, 200, this.describe(action === 'cancel' ? batch : this.advance(batch), url));
    }
  }

  private advance(batch: Batch): Batch {
    if (!batch.wasCancelled && Date.now() < batch.createdAt + (this.options.batchMs ?? 0)) return batch;
    // A cancel comes too late for the first half.
    const isCancelled = (at: number): boolean => batch.wasCancelled && at >= batch.items.length / 2;
    batch.results ??= batch.items.map(({ custom_id, params }, at) => ({
      custom_id,
      result: isCancelled(at) ? { type: 'canceled' } : this.resultOf(params),
    }));
    return batch;
  }

  private resultOf(request: MessageRequest): { type: string; [field: string]: unknown } {
    const fault = this.model.reject(request) ?? this.options.batchItemFault?.(request, textOf(request));
    if (fault === 'expired') return { type: 'expired' };
    if (fault)
      return {
        type: 'errored',
        error: errorBody(fault.status, fault.message ?? 'Simulated fault.'),
      };
    const tokens = this.model.inputs.count(request);
    tokens.commit();
    return { type: 'succeeded', message: this.model.answer(request, textOf(request), tokens, 'batch') };
  }

  private describe(
    { id, createdAt, items, results, wasCancelled }: Batch,
    url: URL,
  ): { id: string; [field: string]: unknown } {
    const countOf = (type: string): number => results?.filter(({ result }) => result.type === type).length ?? 0;
    const ends = Object.fromEntries(
      ['succeeded', 'errored', 'canceled', 'expired'].map((type) => [type, countOf(type)]),
    );
    return {
      id,
      type: 'message_batch',
      processing_status: results ? 'ended' : wasCancelled ? 'canceling' : 'in_progress',
      request_counts: { processing: results ? 0 : items.length, ...ends },
      created_at: new Date(createdAt).toISOString(),
      expires_at: new Date(createdAt + 86_400_000).toISOString(),
      archived_at: null,
      results_url: results ? `${this.options.resultsOrigin ?? url.origin}/v1/messages/batches/${id}/results` : null,
    };
  }
}
