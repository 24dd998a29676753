import type { CallFailure } from '../../schemas/journal.ts';
import type { Message, MessageRequest } from '../../schemas/messages.ts';

export interface Question {
  request: MessageRequest;
  /** The AWS region of a `bedrock:` model, where the pipeline names one. */
  region?: string;
  /** A reply that fails this is billed and kept, but asked for again (three tries in all) and never reused. */
  isUsable?: (message: Message) => boolean;
  /** A reply that fails this is not asked for again now, but `resume` and later runs buy a new one. */
  isWorthKeeping?: (message: Message) => boolean;
  /** Tells apart identical requests that must each get their own reply, such as a hook's votes. */
  occurrence?: number;
  /** Passes over a stored reply that came from a batch, which has no latency. */
  needsLatency?: boolean;
}

export type { CallFailure };

/** After three unusable replies, `message` is the last of them. */
export type Answer = { message: Message } | { failure: CallFailure };

/**
 * The one way to reach a model, bound to the result that pays for it.
 * It rejects only with an `Interruption`, which the caller must let through.
 */
export type Ask = (question: Question) => Promise<Answer>;
