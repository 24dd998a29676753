import type { Payer } from './journal.ts';
import type { MessageRequest } from './messages.ts';

/** A call that a stage found no reply for, noted for the next batch. */
export interface WantedCall {
  key: string;
  payer: Payer;
  request: MessageRequest;
}

/** One request of a batch. Its `custom_id` is the batch's nonce and its place in the list. */
export interface BatchItem extends Omit<WantedCall, 'request'> {
  shard: number;
  model: string;
  /** Whether the budget lowered its `max_tokens`. */
  isShrunk: boolean;
}

/** Written before the batch is sent, so that a crash can never leave one behind that nobody knows of. */
export interface BatchRecord {
  nonce: string;
  /** Null until the API is known to have accepted it. */
  id: string | null;
  requests: number;
  bytes: number;
  createdAt: number;
  reservedUsd: number;
  /** Batches of the same size and time whose results proved them to be someone else's. */
  foreignIds: string[];
  state: 'open' | 'collected' | 'lost';
}

export interface BatchProgress {
  /** The nonces of those ready to collect. */
  ended: string[];
  running: number;
  /** In the running ones. */
  requests: number;
}
