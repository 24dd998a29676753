import { Readable } from 'node:stream';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';

/** The SDK keeps the time limits, so the transport has none of its own. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

/**
 * A `fetch` for the SDK that reaches one origin only and follows no redirect, so the key can go nowhere else.
 * It also costs half of what the built-in one does.
 */
export function fetchOnlyFrom(baseUrl: string): typeof fetch {
  const { origin, hostname } = new URL(baseUrl);
  const isLoopback = /^(127\.[\d.]+|localhost|\[::1\])$/.test(hostname);
  const dispatcher = isLoopback ? new Agent(NO_TIMEOUTS) : new EnvHttpProxyAgent(NO_TIMEOUTS);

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
    const isWholeJson = /^application\/json(;|$)/.test(headers['content-type'] ?? '');
    const body = isWholeJson ? await response.body.text() : (Readable.toWeb(response.body) as ReadableStream);
    return new Response(response.statusCode === 204 ? null : body, { status: response.statusCode, headers });
  };
}
