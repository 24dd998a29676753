import { Bucket } from './bucket.ts';

/** Calls take uneven times to arrive, so running the bucket quite dry would draw a 429 now and then. */
const MARGIN_MS = 100;

/** A server may hold as little as a second's worth. */
const SLACK_MS = 800;

/** One of the API's limits, mirrored from its `anthropic-ratelimit-*` headers. Until one is seen it holds nothing back. */
export class Quota {
  /** All that has been taken, so that a header can be brought up to date with what was sent after its request. */
  taken = 0;
  private bucket: Bucket | undefined;
  private readonly limitHeader: string;
  private readonly remainingHeader: string;

  constructor(name: 'requests' | 'input-tokens' | 'output-tokens') {
    this.limitHeader = `anthropic-ratelimit-${name}-limit`;
    this.remainingHeader = `anthropic-ratelimit-${name}-remaining`;
  }

  get perMs(): number | undefined {
    return this.bucket?.perMs;
  }

  waitMs(amount: number, now: number): number {
    return this.bucket?.waitMs(amount + this.bucket.perMs * MARGIN_MS, now) ?? 0;
  }

  take(amount: number, now: number): void {
    this.taken += amount;
    this.bucket?.take(amount, now);
  }

  isSpent(headers: Headers, amount: number): boolean {
    return Number.parseFloat(headers.get(this.remainingHeader) ?? '') < amount;
  }

  /** Whether more is left than a server that is kept busy would have. */
  hasSlack(headers: Headers): boolean {
    return !this.bucket || !this.isSpent(headers, this.bucket.perMs * SLACK_MS);
  }

  /** `request` is when the header's request was sent, and what had been taken by then. */
  observe(headers: Headers, request: { sentAt: number; taken: number }, now: number): void {
    const limit = Number(headers.get(this.limitHeader));
    if (!(limit > 0)) return;
    const perMs = limit / 60_000;
    const remaining = Number(headers.get(this.remainingHeader) ?? 0) || 0;
    const level = remaining + (now - request.sentAt) * perMs - (this.taken - request.taken);

    if (this.bucket?.perMs !== perMs) this.bucket = new Bucket(perMs, limit, level, now);
    // Headers round down, and a lower level than ours beyond that means another client shares the limit.
    else if (level + 1 < this.bucket.levelAt(now)) this.bucket.set(level + 1, now);
  }
}
