import type { Payer } from '../../schemas/journal.ts';
import type { MessageRequest } from '../../schemas/messages.ts';
import { thinkingBudgetOf } from './request.ts';

/** A reply that outgrows its room is bought twice, so the room is ample and rests on more than a few replies. */
const ROOM = { afterReplies: 10, timesTheLongest: 4, fewestTokens: 1024 };

/** The replies so far to calls of one kind. */
export interface Lengths extends Pick<Payer, 'purpose'> {
  model: string;
  prompt: string | null;
  /** The label of the model that generates, since one id may be tried at several efforts. */
  label: string | null;
  replies: number;
  longestTokens: number;
}

/**
 * How long a run's replies turn out to be. A call reserves its whole `max_tokens`, which is often fifty times what it
 * uses, so a tight budget lowers that to what replies of its kind need. The model never sees the number.
 */
export class ReplyLengths {
  private readonly byKind = new Map<string, Lengths>();

  constructor(known: Lengths[] = []) {
    for (const lengths of known) this.byKind.set(kindOf(lengths), lengths);
  }

  note(payer: Payer, request: MessageRequest, outputTokens: number): void {
    const lengths = this.lengthsOf(payer, request);
    lengths.replies += 1;
    lengths.longestTokens = Math.max(lengths.longestTokens, outputTokens);
  }

  /** The same request while too little is known, or where it asks for no more than it may need. */
  trim(payer: Payer, request: MessageRequest): MessageRequest {
    const { replies, longestTokens } = this.lengthsOf(payer, request);
    const room = thinkingBudgetOf(request) + Math.max(ROOM.fewestTokens, longestTokens * ROOM.timesTheLongest);
    return replies >= ROOM.afterReplies && room < request.max_tokens ? { ...request, max_tokens: room } : request;
  }

  private lengthsOf({ purpose, result }: Payer, { model }: MessageRequest): Lengths {
    const label = (purpose === 'generate' && result?.model) || null;
    const none = { purpose, model, prompt: result?.prompt ?? null, label, replies: 0, longestTokens: 0 };
    const kind = kindOf(none);
    const lengths = this.byKind.get(kind) ?? none;
    this.byKind.set(kind, lengths);
    return lengths;
  }
}

function kindOf({ purpose, model, prompt, label }: Lengths): string {
  return JSON.stringify([purpose, model, prompt, label]);
}
