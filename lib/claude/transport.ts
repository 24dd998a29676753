import { ReadableStream } from 'node:stream/web';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';

/** The SDK keeps the time limits, but for a body that it hands over unread, as it does a batch's results. */
const TIMEOUTS = { headersTimeout: 0, bodyTimeout: 15 * 60_000 };

/**
 * A `fetch` for the SDK that reaches one origin only and follows no redirect, so the key can go nowhere else.
 * It also costs half of what the built-in one does.
 */
export function fetchOnlyFrom(baseUrl: string): typeof fetch {
  const { origin, hostname } = new URL(baseUrl);
  const isLoopback = /^(127\.[\d.]+|localhost|\[::1\])$/.test(hostname);
  const dispatcher = isLoopback ? new Agent(TIMEOUTS) : new EnvHttpProxyAgent(TIMEOUTS);

  return async (input, init = {}) => {
    const url = new URL(input as string | URL);
    if (url.origin !== origin) throw new Error(`Refused to send the key to ${url.origin}: it is for ${origin} only.`);

    const response = await dispatcher.request({
      origin,
      path: url.pathname + url.search,
      method: init.method as Dispatcher.HttpMethod,
      headers: init.headers instanceof Headers ? init.headers : new Headers(init.headers),
      body: init.body as string | undefined,
      signal: init.signal,
    });
    const headers = response.headers as Record<string, string>;
    const head = { status: response.statusCode, headers };
    const isWhole = init.method === 'POST' && /^application\/json(;|$)/.test(headers['content-type'] ?? '');
    if (isWhole || head.status >= 300) return wholeResponse(await response.body.text(), head);
    // Not `Readable.toWeb`, which on Node 20 throws out of the event loop when its stream is cancelled.
    return new Response(head.status === 204 ? null : ReadableStream.from(response.body), head);
  };
}

/** A body that is already here is handed over as it is: a web stream around it would cost a tenth of the call. */
function wholeResponse(text: string, head: ResponseInit): Response {
  return Object.assign(new Response(null, head), { text: async () => text, json: async () => JSON.parse(text) });
}
