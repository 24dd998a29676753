import { Bucket } from './bucket.ts';

/** Requests a millisecond before anything is known: the API's lowest tier. */
const FIRST_RATE = 1000 / 60_000;
const FIRST_CALLS = 2;

/** Each reply allows this many calls above the pace, until the first 429. */
const CREDIT_PER_REPLY = 3;

/** After a cut, the pace doubles over this many calls, slowly at first. */
const CALLS_TO_DOUBLE = 400;

/** 429s for calls sent this soon after a cut belong to the same episode. */
const EPISODE_MS = 1000;

/**
 * How fast to send, as learned from 429s. Headers give the limit for a minute, but not whether a minute's worth may go
 * at once, and some endpoints send none. So bursts grow only while replies come back, and end with the first 429.
 */
export class Pace {
  private readonly bucket: Bucket;
  private credit = 0;
  private lastCut: { at: number; rate: number; accepted: number } | undefined;

  constructor(now: number) {
    this.bucket = new Bucket(FIRST_RATE, FIRST_CALLS, FIRST_CALLS, now);
  }

  waitMs(now: number): number {
    return this.credit > 0 ? 0 : this.bucket.waitMs(1, now);
  }

  sent(now: number): void {
    if (this.credit > 0) this.credit -= 1;
    else this.bucket.take(1, now);
    if (this.lastCut) this.lastCut.accepted += 1;
  }

  succeeded(statedRate: number | undefined, now: number): void {
    if (!this.lastCut) {
      this.credit += CREDIT_PER_REPLY;
      this.setRate(statedRate ?? FIRST_RATE, now);
      return;
    }
    const grown = this.lastCut.rate * (1 + (this.lastCut.accepted / CALLS_TO_DOUBLE) ** 2);
    this.setRate(Math.min(grown, statedRate ?? grown), now);
  }

  throttled(statedRate: number | undefined, sentAt: number, now: number): void {
    const { lastCut } = this;
    if (lastCut && sentAt >= lastCut.at) lastCut.accepted -= 1;
    if (lastCut && sentAt < lastCut.at + EPISODE_MS) return;

    // The server's bucket was empty at the last cut and is again now, so what it took in between is its rate.
    const measured = lastCut && Math.max(1, lastCut.accepted) / (now - lastCut.at);
    const rate = 0.98 * (measured ?? statedRate ?? FIRST_RATE);
    this.credit = 0;
    this.lastCut = { at: now, rate, accepted: 0 };
    this.setRate(rate, now);
    this.bucket.set(0, now);
  }

  private setRate(perMs: number, now: number): void {
    this.bucket.set(this.bucket.levelAt(now), now);
    this.bucket.perMs = perMs;
    // Room for a late timer to catch up.
    this.bucket.capacity = Math.max(FIRST_CALLS, perMs * 200);
  }
}
