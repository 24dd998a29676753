import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallFailure, Payer, ReplyEntry } from '../../schemas/journal.ts';
import type { Message } from '../../schemas/messages.ts';
import type { Prices } from '../../schemas/price.ts';
import type { Run } from '../../schemas/run.ts';
import { Interruption } from '../errors.ts';
import type { JournalWriter } from '../store/journal-writer.ts';
import { indexReply } from '../store/replies.ts';
import type { Store } from '../store/store.ts';
import type { Api } from './api.ts';
import type { Question } from './ask.ts';
import { type Allowance, outOfBudget, type Reservation } from './budget.ts';
import { costOfMessage, tokensOf } from './cost.ts';
import { type Diagnosis, describeFailure, diagnose, explainRefusal } from './failures.ts';
import type { Halt } from './halt.ts';
import type { Outcome } from './limiter/lane.ts';
import { likelyInputTokens } from './request-size.ts';

/** A 429 is the limiter's to cure, so it counts for less than a failure. */
const MOST_TRIES = { transient: 8, throttled: 40 };
const BACKOFF_MS = { first: 200, longest: 4000 };

/** What the calls of one activity have in common. */
export interface CallContext {
  store: Store;
  run: Run;
  prices: Prices;
  api: Api;
  writer: JournalWriter;
  allowance: Allowance | undefined;
  halt: Halt;
}

export interface Call extends Question {
  key: string;
  payer: Payer;
}

/** Sends a call until its reply or its failure is in the journal: budget, then limiter, then SDK, then journal. */
export class LiveCall {
  private readonly service: string;
  private number: number | undefined;

  constructor(
    private readonly context: CallContext,
    private readonly call: Call,
  ) {
    this.service = call.region ? `${call.request.model} in ${call.region}` : call.request.model;
  }

  async send(isUrgent: boolean): Promise<void> {
    const { halt } = this.context;
    const tries = { transient: 0, throttled: 0 };
    let firstFailureAt: number | undefined;
    while (true) {
      const diagnosis = await this.tryWithinBudget(isUrgent || firstFailureAt !== undefined);
      if (!diagnosis) return;
      const { kind, failure, retryAfterMs } = diagnosis;
      if (kind === 'refused') throw halt.raise({ cause: 'refused', message: explainRefusal(failure, this.service) });
      if (kind === 'rejected') return this.recordFailure(failure);

      firstFailureAt ??= performance.now();
      tries[kind] += 1;
      if (tries[kind] >= MOST_TRIES[kind]) return this.giveUp(failure, firstFailureAt);
      const backoffMs = Math.min(BACKOFF_MS.longest, BACKOFF_MS.first * 2 ** (tries[kind] - 1));
      const waitMs = (retryAfterMs ?? backoffMs / 2) + (Math.random() * backoffMs) / 2;
      await sleep(waitMs, undefined, { signal: halt.signal }).catch(() => halt.throwIfRaised());
    }
  }

  /** Returns what went wrong, if anything did. */
  private async tryWithinBudget(isUrgent: boolean): Promise<Diagnosis | undefined> {
    const { allowance, halt, prices, writer } = this.context;
    const { key, request, payer } = this.call;
    const reservation = allowance
      ? await allowance.hold(payer, request, writer.journal.clippedAt(key))
      : { request, usd: 0 };
    if (!reservation) throw halt.raise(outOfBudget(request, { tier: 'standard', prices }));

    let costUsd = 0;
    try {
      const ended = await this.tryInTurn(reservation, isUrgent);
      if ('kind' in ended) {
        costUsd = ended.mayHaveArrived ? reservation.usd : 0;
        return ended;
      }
      costUsd = ended.costUsd ?? reservation.usd;
      allowance?.lengths.note(payer, request, ended.message.usage?.output_tokens ?? reservation.request.max_tokens);
      return undefined;
    } finally {
      allowance?.settle(reservation, costUsd);
    }
  }

  private async tryInTurn({ request, usd }: Reservation, isUrgent: boolean): Promise<ReplyEntry | Diagnosis> {
    const { api, allowance, halt, writer } = this.context;
    const guessedInputTokens = likelyInputTokens(request);
    const settle = await api.limiter.waitFor({ lane: this.service, guessedInputTokens, isUrgent, signal: halt.signal });
    if (!settle) throw new Interruption(halt.reason?.message);

    const callId = randomUUID();
    let outcome: Outcome = 'unsent';
    try {
      halt.throwIfRaised();
      if (allowance) await this.recordReservation(callId, usd);
      this.number ??= api.healthOf(this.service).start();
      const sentAt = performance.now();
      const sent = await api.endpoints.send({ ...this.call, request }).catch(diagnose);
      if ('kind' in sent) {
        outcome = { diagnosis: sent };
        if (allowance && !sent.mayHaveArrived) await writer.append({ type: 'release', callId });
        return sent;
      }
      outcome = { headers: sent.headers, tokens: tokensOf(sent.message.usage ?? {}) };
      api.healthOf(this.service).succeeded(this.number);
      return await this.recordReply(callId, sent.message, Math.round(performance.now() - sentAt), request.max_tokens);
    } finally {
      // Only now, so that no more replies than the cap on calls in flight are ever missing from the journal.
      settle(outcome);
    }
  }

  private async recordReservation(callId: string, usd: number): Promise<void> {
    const { writer, halt } = this.context;
    await writer.append({ type: 'reserve', callId, usd });
    if (!(await writer.hasSuccessor())) return;
    await writer.append({ type: 'release', callId });
    throw halt.raise(SUPERSEDED);
  }

  private async recordReply(
    callId: string,
    message: Message,
    latencyMs: number,
    maxTokens: number,
  ): Promise<ReplyEntry> {
    const { store, run, prices, writer } = this.context;
    const { key, payer, request } = this.call;
    const entry: ReplyEntry = {
      type: 'reply',
      callId,
      key,
      session: run.session,
      ...payer,
      model: request.model,
      tier: 'standard',
      message,
      costUsd: costOfMessage(message, { model: request.model, tier: 'standard', prices }),
      latencyMs,
      at: Date.now(),
    };
    if (message.stop_reason === 'max_tokens' && maxTokens < request.max_tokens) entry.clipped = true;
    await Promise.all([writer.append(entry), indexReply(store, run.id, entry)]);
    return entry;
  }

  private giveUp(failure: CallFailure, firstFailureAt: number): Promise<void> {
    const { api, halt, writer } = this.context;
    // On `resume` a call that failed while others succeeded may be the only one left, with nothing to compare it to.
    const failedBefore = writer.journal.callsFor(this.call.key).some(({ type }) => type === 'failure');
    if (failedBefore || !api.healthOf(this.service).isOutage(this.number ?? 0)) return this.recordFailure(failure);
    throw halt.raise(api.outage(this.service, describeFailure(failure), firstFailureAt));
  }

  private recordFailure(failure: CallFailure): Promise<void> {
    const { run, writer } = this.context;
    const { key } = this.call;
    return writer.append({
      type: 'failure',
      callId: randomUUID(),
      key,
      session: run.session,
      failure,
      transient: false,
    });
  }
}

export const SUPERSEDED = { cause: 'retry', message: 'Another worker has taken this shard over.' } as const;
