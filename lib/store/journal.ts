import type { Entry, FailureEntry, OutputEntry, ReplyEntry, ResultId, VerdictEntry } from '../../schemas/journal.ts';
import { resultKey } from '../run/results.ts';
import type { Store } from './store.ts';
import { emptyTally, type Tally } from './tally.ts';

/** What a shard's journal says so far. Where two entries disagree, the later one holds. */
export class Journal {
  readonly replies: ReplyEntry[] = [];
  /** The size of its files. */
  bytes = 0;
  private readonly callsByKey = new Map<string, (ReplyEntry | FailureEntry)[]>();
  private readonly openReservations = new Map<string, number>();
  private readonly outputs = new Map<string, OutputEntry>();
  private readonly verdicts = new Map<string, VerdictEntry>();

  static async read(store: Store, folder: string): Promise<Journal> {
    const journal = new Journal();
    for (const content of (await store.readAll(folder)).values()) {
      journal.bytes += content.length;
      for (const line of content.toString().split('\n')) {
        const entry = parseEntry(line);
        if (entry) journal.apply(entry);
      }
    }
    return journal;
  }

  apply(entry: Entry): void {
    switch (entry.type) {
      case 'reserve':
        this.openReservations.set(entry.callId, entry.usd);
        break;
      case 'release':
        this.openReservations.delete(entry.callId);
        break;
      case 'reply':
      case 'failure':
        this.applyCall(entry);
        break;
      case 'output':
        this.outputs.set(resultKey(entry.result), entry);
        this.verdicts.delete(resultKey(entry.result));
        break;
      case 'verdict':
        this.verdicts.set(resultKey(entry.result), entry);
    }
  }

  /** Every reply and failure that one request has met, oldest first. */
  callsFor(key: string): (ReplyEntry | FailureEntry)[] {
    return this.callsByKey.get(key) ?? [];
  }

  hasCall({ key, callId }: Pick<ReplyEntry, 'key' | 'callId'>): boolean {
    return this.callsFor(key).some((entry) => entry.callId === callId);
  }

  /** The most output tokens at which a budget has cut off a reply to this request, or 0. */
  clippedAt(key: string): number {
    const clipped = this.callsFor(key).filter((entry): entry is ReplyEntry => 'clipped' in entry);
    return Math.max(0, ...clipped.map(({ message }) => message.usage?.output_tokens ?? 0));
  }

  outputOf(result: ResultId): OutputEntry | undefined {
    return this.outputs.get(resultKey(result));
  }

  verdictOf(result: ResultId): VerdictEntry | undefined {
    return this.verdicts.get(resultKey(result));
  }

  tally(): Tally {
    const tally = { ...emptyTally(), generated: this.outputs.size, done: this.verdicts.size };
    for (const { costUsd } of this.replies) {
      tally.calls += 1;
      if (costUsd === null) tally.unpricedCalls += 1;
      else tally.spentUsd += costUsd;
    }
    for (const usd of this.openReservations.values()) tally.possiblyBilledUsd += usd;
    for (const { reusedCalls } of this.outputs.values()) tally.reused += reusedCalls;
    for (const { reusedCalls, status } of this.verdicts.values()) {
      tally.reused += reusedCalls;
      if (status === 'pass') tally.passed += 1;
      if (status === 'error') tally.errors += 1;
    }
    return tally;
  }

  private applyCall(entry: ReplyEntry | FailureEntry): void {
    // A batch may be collected twice.
    if (this.hasCall(entry)) return;
    this.callsByKey.set(entry.key, [...this.callsFor(entry.key), entry]);
    if (entry.type === 'failure') return;
    this.replies.push(entry);
    // A reply with no usage was billed some unknown amount, so its reservation goes on counting.
    if (entry.costUsd !== null) this.openReservations.delete(entry.callId);
  }
}

/** A crash or a full disk can tear a line. What it held was never used, so it is as good as unwritten. */
function parseEntry(line: string): Entry | undefined {
  try {
    return line === '' ? undefined : JSON.parse(line);
  } catch {
    return undefined;
  }
}
