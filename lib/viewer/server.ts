import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import { labellingSchema, type Topic } from '../../schemas/viewer.ts';
import { InputError, messageOf } from '../errors.ts';
import { type LoopbackServer, readBody, sendJson, serveOnLoopback } from '../http.ts';
import { parseJson } from '../json.ts';
import type { Store } from '../store/store.ts';
import { createAnswers } from './answers.ts';
import { requireLoopbackHost, requireOwnOrigin } from './guard.ts';
import { saveLabel } from './label.ts';
import { OpenRuns } from './open-runs.ts';
import { buildPage } from './page.ts';
import { Refusal } from './refusal.ts';

const MOST_BODY_BYTES = 64_000;

export async function serveViewer(store: Store, port: number): Promise<LoopbackServer> {
  const page = await buildPage();
  const openRuns = new OpenRuns(store);
  const answers = createAnswers(store, openRuns);
  const headers = new Map([
    ['content-security-policy', `${page.policy}; frame-ancestors 'none'`],
    ['cross-origin-resource-policy', 'same-origin'],
    ['cross-origin-opener-policy', 'same-origin'],
    ['x-content-type-options', 'nosniff'],
    ['referrer-policy', 'same-origin'],
    ['cache-control', 'no-store'],
  ]);

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    requireLoopbackHost(request);
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://localhost');
    if (request.method === 'GET' && pathname === '/') {
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page.html);
      return;
    }
    requireOwnOrigin(request);
    const topic = pathname.replace(/^\/api\//, '');
    if (request.method === 'POST' && topic === 'label') {
      await saveLabel(store, openRuns, labellingSchema.parse(await readSmallJson(request)));
      sendJson(response, 200, {});
    } else if (request.method === 'GET' && Object.hasOwn(answers, topic)) {
      sendJson(response, 200, await answers[topic as Topic](parseJson(searchParams.get('query') ?? '{}')));
    } else throw new Refusal(404, 'There is no such page.');
  }

  const server = await serveOnLoopback(async (request, response) => {
    await route(request, response.setHeaders(headers)).catch((error) => {
      const { status, message } = refusalFor(error);
      sendJson(response, status, { error: message });
    });
  }, port);
  return { url: server.url, close: () => server.close().then(() => openRuns.close()) };
}

async function readSmallJson(request: IncomingMessage): Promise<unknown> {
  const { 'content-type': type, 'content-length': bytes } = request.headers;
  if (type !== 'application/json') throw new Refusal(415, 'Send application/json.');
  if (!(Number(bytes) <= MOST_BODY_BYTES)) throw new Refusal(413, `Send at most ${MOST_BODY_BYTES} bytes.`);
  return parseJson(await readBody(request));
}

function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof z.ZodError) return new Refusal(400, `The request is not valid.\n${z.prettifyError(error)}`);
  return new Refusal(error instanceof InputError ? 400 : 500, messageOf(error));
}
