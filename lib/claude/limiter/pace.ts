import { Bucket } from './bucket.ts';
import { Noise } from './noise.ts';

/** Requests a millisecond before anything is known: the API's lowest tier. */
const FIRST_RATE = 1000 / 60_000;
const FIRST_CALLS = 2;

/** Each reply allows this many calls above the pace, until the first 429. */
const CREDIT_PER_REPLY = 3;

/** A cut leaves this much of the rate that the server was seen to take. */
const CUT = 0.93;

/** After a cut, the pace doubles over this many calls, slowly at first. Early in a run it takes fewer. */
const CALLS_TO_DOUBLE = 700;

/** It also climbs toward a stated limit with time alone, so that a worker left with a small share gets its own back. */
const STATED_CALLS_TO_RECOVER = 4000;

/** Each reply that shows the limit going unused, as when another worker has finished, adds this share of it to the pace. */
const SHARE_PER_SLACK_REPLY = 0.005;

const LONG_CLIMB = { calls: 40, mostAboveMean: 1.15 };

/** 429s for calls sent this soon after a cut belong to the same episode. */
const EPISODE_MS = 1000;

interface Cut {
  at: number;
  rate: number;
  accepted: number;
  /** Time since with nothing to send, which says nothing of the limit. */
  idleMs: number;
  callsToDouble: number;
  /** Its 429's headers showed nothing left, so later ones can be believed when they show slack. */
  isConfirmed: boolean;
}

/**
 * How fast to send, as learned from 429s. Headers give the limit for a minute, but not whether a minute's worth may go
 * at once or who shares it, and some endpoints send none. So bursts grow only while replies come back, and end with
 * the first 429.
 */
export class Pace {
  private readonly bucket: Bucket;
  private readonly noise = new Noise();
  private credit = 0;
  private replies = 0;
  private bestRate = 0;
  private idleSince: number | undefined;
  private lastCut: Cut | undefined;

  constructor(now: number) {
    this.bucket = new Bucket(FIRST_RATE, FIRST_CALLS, FIRST_CALLS, now);
  }

  waitMs(now: number): number {
    if (this.lastCut) this.lastCut.idleMs += now - Math.max(this.idleSince ?? now, this.lastCut.at);
    this.idleSince = undefined;
    return this.credit > 0 ? 0 : this.bucket.waitMs(1, now);
  }

  sent(now: number): void {
    this.noise.sent();
    if (this.credit > 0) this.credit -= 1;
    else this.bucket.take(1, now);
    if (this.lastCut) this.lastCut.accepted += 1;
    this.idleSince = now;
  }

  succeeded(statedRate: number | undefined, now: number): void {
    this.replies += 1;
    if (!this.lastCut) {
      this.credit += CREDIT_PER_REPLY;
      this.setRate(statedRate ?? FIRST_RATE, now);
      return;
    }
    const { rate, accepted, callsToDouble } = this.lastCut;
    const busyMs = busyMsSince(this.lastCut, now);
    const stated = statedRate ?? this.bestRate;
    const grown =
      rate * (1 + (accepted / callsToDouble) ** 2) + stated * ((stated * busyMs) / STATED_CALLS_TO_RECOVER) ** 2;
    this.setRate(Math.min(grown, statedRate ?? grown), now);
  }

  sawSlack(allowedRate: number, sentAt: number): void {
    const { lastCut } = this;
    if (lastCut?.isConfirmed && sentAt > lastCut.at) lastCut.rate += allowedRate * SHARE_PER_SLACK_REPLY;
  }

  /** Returns whether the 429 is a sign of a limit. It `isConfirmed` as one when its headers show nothing left. */
  throttled(statedRate: number | undefined, sentAt: number, isConfirmed: boolean, now: number): boolean {
    const { lastCut, noise } = this;
    if (isConfirmed) noise.forget();
    else if (noise.explains()) return false;
    if (lastCut && sentAt >= lastCut.at) lastCut.accepted -= 1;
    if (lastCut && sentAt < lastCut.at + EPISODE_MS) return true;

    // The server's bucket was empty at the last cut and is again now, so what it took in between is its rate.
    const measured = lastCut && this.rateTakenSince(lastCut, now);
    const rate = CUT * (measured ?? statedRate ?? FIRST_RATE);
    if (noise.isInVain(this.bucket.perMs, rate)) {
      this.lastCut = undefined;
      return false;
    }
    this.bestRate = Math.max(this.bestRate, measured ?? 0);
    this.credit = 0;
    this.lastCut = {
      at: now,
      rate,
      accepted: 0,
      idleMs: 0,
      isConfirmed,
      callsToDouble: Math.min(CALLS_TO_DOUBLE, 20 + this.replies * 2),
    };
    this.setRate(rate, now);
    this.bucket.set(0, now);
    return true;
  }

  /** Over a long climb the server's bucket overflows, so the mean falls short of the limit that the climb's end found. */
  private rateTakenSince(cut: Cut, now: number): number {
    const mean = Math.max(1, cut.accepted) / busyMsSince(cut, now);
    return cut.accepted < LONG_CLIMB.calls
      ? mean
      : Math.max(mean, Math.min(this.bucket.perMs, mean * LONG_CLIMB.mostAboveMean));
  }

  private setRate(perMs: number, now: number): void {
    this.bucket.set(this.bucket.levelAt(now), now);
    this.bucket.perMs = perMs;
    // Room for a late timer to catch up.
    this.bucket.capacity = Math.max(FIRST_CALLS, perMs * 200);
  }
}

function busyMsSince({ at, idleMs }: Cut, now: number): number {
  return Math.max(EPISODE_MS, now - at - idleMs);
}
