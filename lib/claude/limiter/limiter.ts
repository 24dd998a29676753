import { Lane, type Outcome } from './lane.ts';

export interface Turn {
  /** The API limits each model apart. */
  lane: string;
  guessedInputTokens: number;
  /** Goes before ordinary calls: a retry, or a call whose cached prefix would expire in the queue. */
  isUrgent: boolean;
  signal: AbortSignal;
}

/** Must be called once, when the call has ended. */
export type Settle = (outcome: Outcome) => void;

interface Waiter extends Turn {
  resolve(settle: Settle | undefined): void;
}

interface Queue {
  lane: Lane;
  urgent: Waiter[];
  ordinary: Waiter[];
}

/** Lets calls go as fast as each model's lane allows, within an optional cap on all calls in flight. */
export class Limiter {
  private readonly queues = new Map<string, Queue>();
  private readonly watched = new WeakSet<AbortSignal>();
  private inFlight = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly mostInFlight: number = Number.POSITIVE_INFINITY) {}

  /** Resolves to undefined if the signal aborts first. */
  waitFor(turn: Turn): Promise<Settle | undefined> {
    if (turn.signal.aborted) return Promise.resolve(undefined);
    this.watch(turn.signal);
    const queue = this.queues.get(turn.lane) ?? { lane: new Lane(performance.now()), urgent: [], ordinary: [] };
    this.queues.set(turn.lane, queue);
    return new Promise((resolve) => {
      const line = turn.isUrgent ? queue.urgent : queue.ordinary;
      if (line.push({ ...turn, resolve }) === 1) this.release();
    });
  }

  private release(): void {
    clearTimeout(this.timer);
    while (this.inFlight < this.mostInFlight) {
      const waitMs = this.releaseOne(performance.now());
      if (waitMs === 0) continue;
      if (Number.isFinite(waitMs)) this.timer = setTimeout(() => this.release(), Math.ceil(waitMs));
      return;
    }
  }

  /** Returns 0 if a call was let go, or else how long until one can be. */
  private releaseOne(now: number): number {
    let soonestMs = Number.POSITIVE_INFINITY;
    for (const [name, queue] of this.queues) {
      const line = queue.urgent.length > 0 ? queue.urgent : queue.ordinary;
      const waiter = line[0];
      if (!waiter) continue;
      soonestMs = Math.min(soonestMs, queue.lane.waitMs(waiter.guessedInputTokens, now));
      if (soonestMs > 0) continue;

      line.shift();
      this.admit(queue.lane, waiter, now);
      // To the back, so that under a cap the models take turns.
      this.queues.delete(name);
      this.queues.set(name, queue);
      return 0;
    }
    return soonestMs;
  }

  private admit(lane: Lane, waiter: Waiter, now: number): void {
    const ticket = lane.send(waiter.guessedInputTokens, now);
    this.inFlight += 1;
    waiter.resolve((outcome) => {
      this.inFlight -= 1;
      lane.settle(ticket, outcome, performance.now());
      this.release();
    });
  }

  private watch(signal: AbortSignal): void {
    if (this.watched.has(signal)) return;
    this.watched.add(signal);
    signal.addEventListener('abort', () => {
      for (const queue of this.queues.values()) {
        for (const waiter of [...queue.urgent, ...queue.ordinary])
          if (waiter.signal === signal) waiter.resolve(undefined);
        queue.urgent = queue.urgent.filter((waiter) => waiter.signal !== signal);
        queue.ordinary = queue.ordinary.filter((waiter) => waiter.signal !== signal);
      }
      this.release();
    });
  }
}
