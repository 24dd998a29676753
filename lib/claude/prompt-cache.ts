import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { MessageRequest } from '../../schemas/messages.ts';
import { keepMarks, markedPrefixes } from './cache-marks.ts';

/** The judge calls for one case are made together; this is how long the first waits to see whether it has siblings. */
const GATHER_MS = 30;

/** The API keeps an entry for five minutes from the start of the request that last used it. */
const WARM_MS = 4.5 * 60_000;

interface Prefix {
  calls: number;
  warmUntil: number;
  writing?: Promise<unknown>;
}

/**
 * Orders the calls that share a prefix. An entry can be read only once the reply that wrote it has started, so one call
 * goes ahead and the rest follow it; sent together, each would pay for the write.
 */
export class PromptCache {
  private readonly prefixes = new LRUCache<string, Prefix>({ max: 10_000 });

  /** With `dropUnread`, marks that no other call would read are removed, as a write costs a quarter more. */
  async share<T>(
    request: MessageRequest,
    dropUnread: boolean,
    send: (request: MessageRequest, readsCache: boolean) => Promise<T>,
  ): Promise<T> {
    const marks = markedPrefixes(request).map((name) => (name === undefined ? undefined : this.prefixNamed(name)));
    const prefixes = marks.filter((prefix) => prefix !== undefined);
    for (const prefix of prefixes) prefix.calls += 1;
    try {
      if (!prefixes.every(isWarm)) await sleep(GATHER_MS);
      while (prefixes.some(({ writing }) => writing)) await Promise.allSettled(prefixes.map(({ writing }) => writing));

      const shared = prefixes.filter((prefix) => isWarm(prefix) || prefix.calls > 1);
      const marked = dropUnread
        ? keepMarks(request, (mark) => shared.some((prefix) => prefix === marks[mark]))
        : request;
      const sent = send(marked, shared.length > 0 && shared.every(isWarm));
      return await this.track(sent, shared);
    } finally {
      for (const prefix of prefixes) prefix.calls -= 1;
    }
  }

  private track<T>(sent: Promise<T>, shared: Prefix[]): Promise<T> {
    const written = shared.filter((prefix) => !isWarm(prefix));
    const tracked = sent
      .then((answer) => {
        for (const prefix of shared) prefix.warmUntil = Date.now() + WARM_MS;
        return answer;
      })
      .finally(() => {
        for (const prefix of written) prefix.writing = undefined;
      });
    for (const prefix of written) prefix.writing = tracked;
    return tracked;
  }

  private prefixNamed(name: string): Prefix {
    const prefix = this.prefixes.get(name) ?? { calls: 0, warmUntil: 0 };
    this.prefixes.set(name, prefix);
    return prefix;
  }
}

function isWarm({ warmUntil }: Prefix): boolean {
  return Date.now() < warmUntil;
}
