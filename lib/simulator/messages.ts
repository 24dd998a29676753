import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { MessageRequest } from '../../schemas/messages.ts';
import { errorBody, serverSentEvent, streamOf } from '../claude/wire.ts';
import { sendJson } from '../http.ts';
import { textOf } from './compose.ts';
import { sendFault } from './faults.ts';
import type { SimulatedModel } from './model.ts';
import type { SimulatorOptions } from './options.ts';
import { RateLimits } from './rate-limits.ts';

/** The live Messages endpoint. */
export class MessagesEndpoint {
  readonly counts = { requests: 0, throttled: 0, inFlight: 0, mostInFlight: 0 };
  private readonly limits = new RateLimits(() => this.options.limits ?? {});

  constructor(
    private readonly model: SimulatedModel,
    private readonly options: SimulatorOptions,
  ) {}

  async create(
    request: MessageRequest,
    { streams, isCurrentVersion }: { streams: boolean; isCurrentVersion: boolean },
    response: ServerResponse,
  ): Promise<void> {
    const { counts, limits, model, options } = this;
    counts.requests += 1;
    const rejection = model.reject(request, isCurrentVersion);
    if (rejection) return sendFault(response, rejection);
    const text = textOf(request);
    const fault = options.fault?.(request, text);
    if (fault && fault !== 'cut') return sendFault(response, fault);

    const tokens = model.inputs.count(request);
    const waitMs = limits.admit(request.model, tokens.input + tokens.written['5m'] + tokens.written['1h']);
    const headers = limits.headers(request.model);
    if (waitMs > 0) {
      counts.throttled += 1;
      const retryAfter = { 'retry-after': String(Math.ceil(waitMs / 1000)) };
      return sendFault(response, {
        status: 429,
        message: 'Rate limit reached.',
        headers: { ...headers, ...retryAfter },
      });
    }

    // Billed on arrival, as a caller that goes away does not stop the model.
    const message = model.answer(request, text, tokens, 'standard');
    counts.mostInFlight = Math.max(counts.mostInFlight, ++counts.inFlight);
    const latencyMs = typeof options.latencyMs === 'function' ? options.latencyMs() : options.latencyMs;
    if (latencyMs) await sleep(latencyMs);
    counts.inFlight -= 1;
    tokens.commit();
    limits.chargeOutput(request.model, message.usage?.output_tokens ?? 0);

    if (!streams) return fault ? sendFault(response, fault) : sendJson(response, 200, message, headers);
    const events = streamOf(message);
    if (fault) events.splice(2, events.length, serverSentEvent(errorBody(529, 'Overloaded.')));
    response.writeHead(200, { 'content-type': 'text/event-stream', ...headers }).end(events.join(''));
  }
}
