import { setMaxListeners } from 'node:events';
import type { Stop } from '../../schemas/run.ts';
import { Interruption, messageOf, StoreOutage } from '../errors.ts';

/** `retry` ends this attempt at a stage and asks for another. */
export type HaltReason = Stop | { cause: 'retry'; message: string };

/** An unforeseen error ends the run, unless it is one that will pass. */
export function reasonFor(error: unknown): HaltReason {
  return { cause: error instanceof StoreOutage ? 'retry' : 'fault', message: messageOf(error) };
}

/** Stops new calls from being sent. Those in flight are left to finish, since they are paid for either way. */
export class Halt {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;

  constructor() {
    setMaxListeners(0, this.signal);
  }

  get reason(): HaltReason | undefined {
    return this.signal.reason;
  }

  /** The first reason stands. Returns what to throw. */
  raise(reason: HaltReason): Interruption {
    this.controller.abort(reason);
    return new Interruption(reason.message);
  }

  throwIfRaised(): void {
    if (this.reason) throw new Interruption(this.reason.message);
  }

  /** Raises this halt when another is. Returns a function that ends the link. */
  follow(other: Halt): () => void {
    const raise = (): void => void (other.reason && this.raise(other.reason));
    raise();
    other.signal.addEventListener('abort', raise);
    return () => other.signal.removeEventListener('abort', raise);
  }
}
