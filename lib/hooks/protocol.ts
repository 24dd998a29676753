import type { Json } from '../../schemas/json.ts';
import type { Hook } from '../../schemas/plan.ts';
import type { HookRole } from './types.ts';

/** Requests and replies are lines of JSON on this descriptor, which leaves the standard streams to the hook. */
export const CHANNEL = 3;

/** A file's path is absolute here. Without `args` the hook is only loaded, and its local files are the value. */
export interface WorkerRequest {
  hook: Hook;
  role: HookRole;
  args?: Json[];
}

export type WorkerReply = { durationMs: number } & (
  | { status: 'returned'; value?: Json }
  | { status: 'rejected' | 'threw' | 'crashed'; message: string }
);
