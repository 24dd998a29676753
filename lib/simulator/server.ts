import type { IncomingMessage, ServerResponse } from 'node:http';
import type { MessageRequest } from '../../schemas/messages.ts';
import { BEDROCK_PREFIX } from '../claude/models.ts';
import { betasIn } from '../claude/outgoing.ts';
import { MOST_REQUEST_BYTES } from '../claude/request-rules.ts';
import { type LoopbackServer, readBody, serveOnLoopback } from '../http.ts';
import { isObject, parseJson } from '../json.ts';
import { BatchesEndpoint } from './batches.ts';
import { sendFault } from './faults.ts';
import { MessagesEndpoint } from './messages.ts';
import { SimulatedModel } from './model.ts';
import type { SimulatorOptions } from './options.ts';

interface Endpoints {
  options: SimulatorOptions;
  model: SimulatedModel;
  messages: MessagesEndpoint;
  batches: BatchesEndpoint;
}

export type Simulator = Endpoints & LoopbackServer;

/** A loopback server that speaks the Messages API, Message Batches and Bedrock's runtime to the real SDKs. */
export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const model = new SimulatedModel(options);
  const endpoints = {
    options,
    model,
    messages: new MessagesEndpoint(model, options),
    batches: new BatchesEndpoint(model, options),
  };
  return {
    ...endpoints,
    ...(await serveOnLoopback((request, response) => route(endpoints, request, response), options.port)),
  };
}

async function route(
  { options, messages, batches }: Endpoints,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const text = await readBody(request);
  const key = request.headers['x-api-key'] ?? request.headers.authorization?.replace(/^Bearer /, '');
  if (!key || (options.apiKey ?? key) !== key)
    return sendFault(response, { status: 401, message: 'The key is not valid.' });

  const url = new URL(request.url ?? '/', `http://${request.headers.host}`);
  const parsed = parseJson(text);
  const fields = isObject(parsed) ? parsed : {};
  if (fields.betas) return sendFault(response, { status: 400, message: 'betas is not permitted in the body.' });
  const betas = betasIn(request.headers['anthropic-beta']);
  const body = { ...fields, ...(betas.length > 0 && { betas }) } as unknown as MessageRequest;
  const isCurrentVersion = !/2023-/.test(String(request.headers['anthropic-version'] ?? fields.anthropic_version));

  if (url.pathname === '/v1/messages') {
    if (text.length > MOST_REQUEST_BYTES)
      return sendFault(response, { status: 413, message: 'The request is too large.' });
    return messages.create(body, { streams: Boolean(body.stream), isCurrentVersion }, response);
  }
  if (url.pathname === '/v1/messages/batches') {
    return request.method === 'POST' ? batches.create(body as never, url, response) : batches.list(url, response);
  }
  const [, batchId, action] = url.pathname.match(/^\/v1\/messages\/batches\/(\w+)(?:\/(cancel|results))?$/) ?? [];
  if (batchId) return batches.one(batchId, action, url, response);

  const [, bedrockId, stream] = url.pathname.match(/^\/model\/(.+)\/invoke(-with-response-stream)?$/) ?? [];
  if (!bedrockId) return sendFault(response, { status: 404, message: `${url.pathname} is not simulated.` });
  const model = BEDROCK_PREFIX + decodeURIComponent(bedrockId);
  return messages.create({ ...body, model }, { streams: Boolean(stream), isCurrentVersion }, response);
}
