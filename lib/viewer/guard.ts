import type { IncomingMessage } from 'node:http';
import { Refusal } from './refusal.ts';

/** Any port, so that a tunnel works. A site that points its own name at 127.0.0.1 still sends that name. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export function requireLoopbackHost({ headers }: IncomingMessage): void {
  if (!LOOPBACK_HOST.test(headers.host ?? '')) throw new Refusal(403, 'Open the viewer at 127.0.0.1 or localhost.');
}

/** A browser names the asking page's origin on every write, and on every read that another site could see. */
export function requireOwnOrigin({ headers, method }: IncomingMessage): void {
  const { origin, host, 'sec-fetch-site': site = 'none' } = headers;
  const isOwn = origin === undefined ? method === 'GET' : origin === `http://${host}`;
  if (!isOwn || (site !== 'same-origin' && site !== 'none'))
    throw new Refusal(403, "Only the viewer's own page may ask this.");
}
