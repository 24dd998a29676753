import { Bucket } from '../claude/limiter/bucket.ts';
import type { Limits } from './options.ts';

const HEADER_NAMES = { requests: 'requests', inputTokens: 'input-tokens', outputTokens: 'output-tokens' } as const;

type Kind = keyof typeof HEADER_NAMES;

/** Token buckets for each model. Output is charged when the reply ends, so it can overdraw its bucket. */
export class RateLimits {
  private readonly buckets = new Map<string, Bucket>();

  constructor(private readonly limits: () => Limits) {}

  /** Takes a request's share and returns 0, or else returns how long it must wait. */
  admit(model: string, inputTokens: number): number {
    const now = performance.now();
    const needs = { requests: 1, inputTokens, outputTokens: 1 };
    const buckets = this.bucketsOf(model);
    const waitMs = Math.max(0, ...buckets.map(([kind, bucket]) => bucket.waitMs(needs[kind], now)));
    if (waitMs > 0) return waitMs;
    for (const [kind, bucket] of buckets) if (kind !== 'outputTokens') bucket.take(needs[kind], now);
    return 0;
  }

  chargeOutput(model: string, tokens: number): void {
    for (const [kind, bucket] of this.bucketsOf(model))
      if (kind === 'outputTokens') bucket.take(tokens, performance.now());
  }

  headers(model: string): Record<string, string> {
    const headers: Record<string, string> = {};
    for (const [kind, bucket] of this.limits().hideHeaders ? [] : this.bucketsOf(model)) {
      const name = `anthropic-ratelimit-${HEADER_NAMES[kind]}`;
      const level = bucket.levelAt(performance.now());
      headers[`${name}-limit`] = String(this.limits()[kind]);
      headers[`${name}-remaining`] = String(Math.max(0, Math.floor(level)));
      headers[`${name}-reset`] = new Date(Date.now() + (bucket.capacity - level) / bucket.perMs).toISOString();
    }
    return headers;
  }

  private bucketsOf(model: string): [Kind, Bucket][] {
    const { burstSeconds = 60, ...limits } = this.limits();
    return (Object.keys(HEADER_NAMES) as Kind[]).flatMap((kind): [Kind, Bucket][] => {
      const perMinute = limits[kind];
      if (perMinute === undefined) return [];
      const name = `${model} ${kind} ${perMinute} ${burstSeconds}`;
      const capacity = Math.max(1, (perMinute * burstSeconds) / 60);
      const bucket = this.buckets.get(name) ?? new Bucket(perMinute / 60_000, capacity, capacity, performance.now());
      this.buckets.set(name, bucket);
      return [[kind, bucket]];
    });
  }
}
