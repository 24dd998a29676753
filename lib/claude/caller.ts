import type { WantedCall } from '../../schemas/batch.ts';
import type { Payer, ReplyEntry } from '../../schemas/journal.ts';
import { Interruption } from '../errors.ts';
import { resultKey } from '../run/results.ts';
import { findReply, type Reusable } from '../store/replies.ts';
import type { Answer, Ask } from './ask.ts';
import { callKey } from './call-key.ts';
import { reasonFor } from './halt.ts';
import { type Call, type CallContext, LiveCall } from './live.ts';
import type { Meter } from './meter.ts';

/** For an unusable reply, and for a batched request that expires. */
const MOST_ASKS = 3;

/** The one path for every call: use a reply that is already paid for, or else buy one, live or in the next batch. */
export class Caller {
  /** The calls noted for the next batch, by key. */
  readonly wanted = new Map<string, WantedCall>();

  constructor(private readonly context: CallContext) {}

  /** Given how many different `requests` the payer has to make, any beyond that number go live. */
  askFor(payer: Payer, meter: Meter, route: 'live' | 'batch', requests?: number): Ask {
    const { api, halt } = this.context;
    return async (question) => {
      try {
        const key = callKey(api.endpoints.nameFor(question), question, payer.result?.repeat ?? 0);
        const call = { ...question, key, payer };
        const obtain = (): Promise<void> =>
          route === 'batch' && !this.hasChanged(call, requests) ? this.want(call) : this.buy(call);
        return await api.oneAtATime(key, () => this.answer(call, meter, obtain));
      } catch (error) {
        // Such as a full disk: no later reply could be kept either.
        throw error instanceof Interruption ? error : halt.raise(reasonFor(error));
      }
    };
  }

  /** Hooks run again after each batch. One that gives a new value each time would never meet the reply to its last. */
  private hasChanged({ key, payer }: Call, requests: number | undefined): boolean {
    if (requests === undefined) return false;
    const { writer, run } = this.context;
    const own = writer.journal.replies.filter((reply) => reply.session === run.session && isSamePayer(reply, payer));
    const answered = new Set(own.map((reply) => reply.key));
    return !answered.has(key) && answered.size >= requests;
  }

  private async answer(call: Call, meter: Meter, obtain: () => Promise<void>): Promise<Answer> {
    let answer = this.fromJournal(call, meter) ?? (await this.fromIndex(call, meter));
    while (!answer) {
      await obtain();
      answer = this.fromJournal(call, meter);
    }
    return answer;
  }

  private fromJournal(call: Call, meter: Meter): Answer | undefined {
    const { writer, run } = this.context;
    const calls = writer.journal
      .callsFor(call.key)
      .filter((entry) => entry.session === run.session || (entry.type === 'reply' && isReusable(call, entry)));
    const replies = calls.filter((entry): entry is ReplyEntry => entry.type === 'reply' && !entry.clipped);
    const failures = calls.filter((entry) => entry.type === 'failure');

    const reply = replies.find(({ message }) => call.isUsable?.(message) ?? true) ?? replies[MOST_ASKS - 1];
    const failure = failures.find(({ transient }) => !transient) ?? failures[MOST_ASKS - 1];
    const answer = reply ? { message: reply.message } : failure && { failure: failure.failure };
    if (!answer) return undefined;

    for (const paid of replies) {
      const isOwn = isSamePayer(paid, call.payer);
      if (isOwn || paid === reply) meter.add(call.request.model, paid, !isOwn);
    }
    return answer;
  }

  private async fromIndex(call: Call, meter: Meter): Promise<Answer | undefined> {
    const { store, run, writer } = this.context;
    const stored = await findReply(store, call.key);
    if (!stored) return undefined;
    const { runId, ...reply } = stored;
    if (runId === run.id && 'callId' in reply && isSamePayer(reply, call.payer)) {
      // A crash can lose the end of a journal in an object store. The reply goes back in, and so on the bill.
      if (!writer.journal.hasCall(reply)) await writer.append(reply);
      return this.fromJournal(call, meter);
    }
    if (!isReusable(call, reply) || !(run.settings.reuse || runId === run.id)) return undefined;
    meter.add(call.request.model, reply, true);
    return { message: reply.message };
  }

  private buy(call: Call): Promise<void> {
    this.context.halt.throwIfRaised();
    // A generation request is sent as written, marks and all.
    return this.context.api.promptCache.share(call.request, call.payer.purpose === 'judge', (request, readsCache) =>
      new LiveCall(this.context, { ...call, request }).send(readsCache),
    );
  }

  private want({ key, payer, request }: Call): never {
    if (!this.wanted.has(key)) this.wanted.set(key, { key, payer, request });
    throw new Interruption('The reply will come in a batch.');
  }
}

function isReusable(call: Call, { message, latencyMs }: Reusable): boolean {
  if (call.needsLatency && latencyMs === null) return false;
  return (call.isUsable?.(message) ?? true) && (call.isWorthKeeping?.(message) ?? true);
}

function isSamePayer(a: Payer, b: Payer): boolean {
  return a.purpose === b.purpose && (a.result && resultKey(a.result)) === (b.result && resultKey(b.result));
}
