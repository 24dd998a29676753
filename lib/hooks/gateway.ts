import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import type { MessageRequest } from '../../schemas/messages.ts';
import type { Question } from '../claude/ask.ts';
import { BEDROCK_PREFIX } from '../claude/models.ts';
import { betasIn } from '../claude/outgoing.ts';
import { SAMPLING_PARAMETERS } from '../claude/request-rules.ts';
import { errorBody, streamOf } from '../claude/wire.ts';
import { type LoopbackServer, readBody, sendJson, serveOnLoopback } from '../http.ts';
import { isObject, parseJson } from '../json.ts';
import type { HookCalls } from './hook-calls.ts';

/** Finds the worker that holds a token, and with it the calls of the job that it is doing. */
type FindWorker = (token: string) => { calls: HookCalls | undefined } | undefined;

const ROUTE = /^(?:\/bedrock\/(?<bedrockToken>[^/]+))?(?<path>[^?]*)/;
const BEDROCK_INVOKE = /^\/model\/(?<model>.+)\/invoke$/;
const SIGNED_REGION = /Credential=[^/]+\/\d+\/(?<region>[a-z0-9-]+)\//;
const NOT_SENT_ON = new Set<string>([...SAMPLING_PARAMETERS, 'stream', 'anthropic_version', 'anthropic_beta']);

const contentSchema = z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]);
const requestSchema = z.looseObject({
  model: z.string(),
  max_tokens: z.int().nonnegative(),
  system: contentSchema.optional(),
  messages: z.array(z.looseObject({ role: z.string(), content: contentSchema })),
});

/** Stands in for the Messages API on loopback, and hands each request to the job whose worker sent it. */
export function startGateway(findWorker: FindWorker): Promise<LoopbackServer> {
  return serveOnLoopback((request, response) => relay(findWorker, request, response));
}

async function relay(findWorker: FindWorker, request: IncomingMessage, response: ServerResponse): Promise<void> {
  // The call path has done all the retrying that is worth doing.
  const refuse = (status: number, message: string): void =>
    sendJson(response, status, errorBody(status, message), { 'x-should-retry': 'false' });
  const { headers, method, url = '' } = request;
  const { bedrockToken, path = '' } = ROUTE.exec(url)?.groups ?? {};
  const tokens = [bedrockToken, headers['x-api-key'], headers.authorization?.replace(/^Bearer /i, '')];
  const worker = tokens.map((token) => findWorker(String(token))).find(Boolean);
  if (!worker) {
    return refuse(401, 'A hook must use the ANTHROPIC_API_KEY that evalpipe gives it. Pass the client no other key.');
  }
  const { calls } = worker;
  const invoked = bedrockToken && BEDROCK_INVOKE.exec(path)?.groups?.model;
  if (method !== 'POST' || !(invoked || path === '/v1/messages')) {
    return refuse(404, `evalpipe relays POST /v1/messages and Bedrock's unstreamed invoke, not ${method} ${path}.`);
  }

  const body = parseJson(await readBody(request));
  if (!isObject(body)) return refuse(400, 'The request must be a JSON object.');
  const sent = Object.fromEntries(Object.entries(body).filter(([name]) => !NOT_SENT_ON.has(name)));
  if (bedrockToken) sent.model = `${BEDROCK_PREFIX}${invoked ? decodeURIComponent(invoked) : sent.model}`;
  const { error } = requestSchema.safeParse(sent);
  if (error) return refuse(400, `This is not a Messages request. ${z.prettifyError(error)}`);
  if (!calls || calls !== worker.calls) return refuse(400, 'The hook had already returned. Await its API calls.');

  const betas = betasIn([headers['anthropic-beta'], body.anthropic_beta]);
  const region = SIGNED_REGION.exec(headers.authorization ?? '')?.groups?.region;
  const question: Question = {
    request: { ...(sent as unknown as MessageRequest), ...(betas.length > 0 && { betas }) },
    ...(region && { region }),
  };
  const answer = await calls.answer(question, Number(headers['x-stainless-retry-count']) > 0);
  if ('failure' in answer) return refuse(answer.failure.status ?? 502, answer.failure.message);
  if (!body.stream) return sendJson(response, 200, answer.message);
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(streamOf(answer.message).join(''));
}
