import type { Message, MessageRequest, Usage } from '../../schemas/messages.ts';
import type { Tier } from '../../schemas/price.ts';
import type { Script } from '../../schemas/simulation.ts';

/** Whatever is left out is derived from the request. */
export interface ScriptedReply {
  reply?: unknown;
  content?: Message['content'];
  stop_reason?: string;
  usage?: Partial<Usage> | null;
}

export type Fault =
  | { status: number; message?: string; errorCode?: string; headers?: Record<string, string> }
  /** The connection closes before anything is done. */
  | 'drop'
  /** The work is done and billed, and then the reply breaks off. */
  | 'cut';

/** For each model, a minute. */
export interface Limits {
  requests?: number;
  inputTokens?: number;
  outputTokens?: number;
  /** How many seconds' worth may go at once. The default is a whole minute's. */
  burstSeconds?: number;
  hideHeaders?: boolean;
}

/** All but `port` may be changed while the simulator runs. */
export interface SimulatorOptions {
  port?: number;
  /** The only key that it accepts. By default any will do. */
  apiKey?: string;
  /** Otherwise an id that is not in the price table is a 404. */
  knowsEveryModel?: boolean;
  script?: Script;
  reply?: (request: MessageRequest, text: string) => string | ScriptedReply | undefined;
  latencyMs?: number | (() => number);
  limits?: Limits;
  fault?: (request: MessageRequest, text: string) => Fault | undefined;
  batchMs?: number;
  batchFault?: (action: 'create' | 'retrieve' | 'results') => Fault | undefined;
  batchItemFault?: (
    request: MessageRequest,
    text: string,
  ) => 'expired' | { status: number; message?: string } | undefined;
  /** Where `results_url` points, if not at the simulator itself. */
  resultsOrigin?: string;
  onBilled?: (bill: Bill) => void;
}

export interface Bill {
  request: MessageRequest;
  text: string;
  usage: Usage;
  tier: Tier;
  costUsd: number;
}
