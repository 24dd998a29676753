import type { Tokens } from '../cost.ts';
import type { Diagnosis } from '../failures.ts';
import { Pace } from './pace.ts';
import { Quota } from './quota.ts';

/** One process sends about this many calls a millisecond at most, so more in flight than that needs would only queue. */
const MOST_CALLS_PER_MS = 2;
const IN_FLIGHT = { whenFailing: 4, fewest: 64, most: 4096 };
const FAILURES_THAT_NARROW = 16;

export type Outcome = { headers: Headers; tokens: Tokens } | { diagnosis: Diagnosis } | 'unsent';

/** What a call took from its lane, to be corrected once its usage is known. */
export interface Ticket {
  sentAt: number;
  guessedInput: number;
  cost: Amounts;
  taken: Amounts;
}

type Amounts = Record<(typeof QUOTAS)[number], number>;

const QUOTAS = ['requests', 'input-tokens', 'output-tokens'] as const;

/** Decides when the next call to one model may go. */
export class Lane {
  private readonly quotas = {
    requests: new Quota('requests'),
    'input-tokens': new Quota('input-tokens'),
    'output-tokens': new Quota('output-tokens'),
  };
  private readonly pace: Pace;
  private inFlight = 0;
  private pausedUntil = 0;
  private fastestMs = Number.POSITIVE_INFINITY;
  private failuresInARow = 0;
  private throttlesInARow = 0;
  private throttledAt = 0;
  /** Counted input tokens for each guessed one. Cache reads do not count. */
  private inputRatio = 1;
  private meanOutput: number | undefined;

  constructor(now: number) {
    this.pace = new Pace(now);
  }

  /** Infinite where only a reply can make room. */
  waitMs(guessedInput: number, now: number): number {
    if (this.inFlight >= this.mostInFlight()) return Number.POSITIVE_INFINITY;
    const cost = this.costOf(guessedInput);
    const quotaWaits = QUOTAS.map((name) => this.quotas[name].waitMs(cost[name], now));
    return Math.max(this.pausedUntil - now, this.pace.waitMs(now), ...quotaWaits);
  }

  send(guessedInput: number, now: number): Ticket {
    const cost = this.costOf(guessedInput);
    const taken = { ...cost };
    for (const name of QUOTAS) {
      this.quotas[name].take(cost[name], now);
      taken[name] = this.quotas[name].taken;
    }
    this.pace.sent(now);
    this.inFlight += 1;
    return { sentAt: now, guessedInput, cost, taken };
  }

  settle(ticket: Ticket, outcome: Outcome, now: number): void {
    this.inFlight -= 1;
    if (outcome === 'unsent') this.refund(ticket, now);
    else if ('tokens' in outcome) this.succeeded(ticket, outcome.headers, outcome.tokens, now);
    else if (outcome.diagnosis.kind === 'throttled') this.throttled(ticket, outcome.diagnosis, now);
    else if (outcome.diagnosis.kind === 'transient') this.failuresInARow += 1;
  }

  private succeeded(ticket: Ticket, headers: Headers, tokens: Tokens, now: number): void {
    const input = tokens.input + tokens.cacheWrite5m + tokens.cacheWrite1h;
    const weight = this.meanOutput === undefined ? 1 : 0.1;
    this.inputRatio += (input / Math.max(1, ticket.guessedInput) - this.inputRatio) * weight;
    this.meanOutput = (this.meanOutput ?? 0) * (1 - weight) + tokens.output * weight;
    this.fastestMs = Math.min(this.fastestMs, now - ticket.sentAt);
    this.failuresInARow = 0;
    if (ticket.sentAt >= this.throttledAt) this.throttlesInARow = 0;

    this.quotas['input-tokens'].take(input - ticket.cost['input-tokens'], now);
    this.quotas['output-tokens'].take(tokens.output - ticket.cost['output-tokens'], now);
    this.observe(ticket, headers, now);
    this.useSlack(ticket, headers);
    this.pace.succeeded(this.quotas.requests.perMs, now);
  }

  private useSlack({ cost, sentAt }: Ticket, headers: Headers): void {
    if (!QUOTAS.every((name) => this.quotas[name].hasSlack(headers))) return;
    const allowedRate = Math.min(...QUOTAS.map((name) => (this.quotas[name].perMs ?? Infinity) / cost[name]));
    if (Number.isFinite(allowedRate)) this.pace.sawSlack(allowedRate, sentAt);
  }

  private throttled(ticket: Ticket, { headers, retryAfterMs = 1000 }: Diagnosis, now: number): void {
    this.refund(ticket, now);
    if (headers) this.observe(ticket, headers, now);
    const isConfirmed = QUOTAS.some((name) => headers && this.quotas[name].isSpent(headers, ticket.cost[name]));
    if (!this.pace.throttled(this.quotas.requests.perMs, ticket.sentAt, isConfirmed, now)) return;
    // A lone 429 means the pace was a little high; several mean there is nothing left to take.
    this.throttlesInARow += 1;
    this.throttledAt = now;
    if (this.throttlesInARow > (isConfirmed ? 1 : 3)) this.pausedUntil = Math.max(this.pausedUntil, now + retryAfterMs);
  }

  private refund({ cost }: Ticket, now: number): void {
    for (const name of QUOTAS) this.quotas[name].take(-cost[name], now);
  }

  private observe({ sentAt, taken }: Ticket, headers: Headers, now: number): void {
    for (const name of QUOTAS) this.quotas[name].observe(headers, { sentAt, taken: taken[name] }, now);
  }

  private costOf(guessedInput: number): Amounts {
    return { requests: 1, 'input-tokens': guessedInput * this.inputRatio, 'output-tokens': this.meanOutput ?? 0 };
  }

  private mostInFlight(): number {
    if (this.failuresInARow >= FAILURES_THAT_NARROW) return IN_FLIGHT.whenFailing;
    return Math.min(IN_FLIGHT.most, Math.max(IN_FLIGHT.fewest, this.fastestMs * MOST_CALLS_PER_MS));
  }
}
