import type { Verdict } from './grade.ts';
import type { Json } from './json.ts';
import type { Message } from './messages.ts';
import type { Candidate } from './plan.ts';
import type { Tier } from './price.ts';

export interface ResultId extends Candidate {
  caseId: string;
  repeat: number;
}

/** Why a call is made, and the result that it is billed to. */
export interface Payer {
  purpose: 'generate' | 'judge' | 'hook' | 'improve';
  result: ResultId | null;
}

/** A call that ended without a reply: refused by the API, or out of tries. */
export interface CallFailure {
  status: number | null;
  type: string;
  message: string;
}

/** Under a budget, the most that a call can cost. It is written before the call is sent. */
interface ReserveEntry {
  type: 'reserve';
  callId: string;
  usd: number;
}

/** The call is known to have cost nothing. */
interface ReleaseEntry {
  type: 'release';
  callId: string;
}

/** A paid reply. It settles the reservation of the same `callId`. */
export interface ReplyEntry extends Payer {
  type: 'reply';
  callId: string;
  key: string;
  session: number;
  model: string;
  tier: Tier;
  message: Message;
  costUsd: number | null;
  latencyMs: number | null;
  at: number;
  /** Cut off by a `max_tokens` that the budget had lowered, so it is no answer to the request as written. */
  clipped?: true;
}

export interface FailureEntry {
  type: 'failure';
  callId: string;
  key: string;
  session: number;
  failure: CallFailure;
  /** A batched request that may succeed in the next batch. */
  transient: boolean;
}

export interface Generation {
  output: Json;
  /** Why there is no output. */
  error: string | null;
  stopReason: string | null;
  /** At the tier of the run's table. */
  costUsd: number | null;
  standardCostUsd: number | null;
  latencyMs: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
  cached: boolean;
  reusedCalls: number;
}

export interface OutputEntry extends Generation {
  type: 'output';
  result: ResultId;
  session: number;
}

export interface VerdictEntry extends Verdict {
  type: 'verdict';
  result: ResultId;
  session: number;
  /** The output as graded, where a transform changed it. */
  transformed?: Json;
  judgeCostUsd: number | null;
  reusedCalls: number;
}

/** One line of a shard's journal. */
export type Entry = ReserveEntry | ReleaseEntry | ReplyEntry | FailureEntry | OutputEntry | VerdictEntry;
