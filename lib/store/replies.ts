import type { ReplyEntry } from '../../schemas/journal.ts';
import { keys } from './layout.ts';
import { type Store, unlessDamaged, writeJson } from './store.ts';

export const REUSE_MS = 14 * 24 * 3_600_000;

/** All that reuse needs of a reply. */
export type Reusable = Pick<ReplyEntry, 'message' | 'latencyMs' | 'at'>;

type StoredReply = { runId: string } & (ReplyEntry | Reusable);

/**
 * The index for reuse across runs: a file for each request, so that a lookup costs the same in any size of store.
 * The journals hold the originals.
 */
export async function indexReply(store: Store, runId: string, entry: ReplyEntry): Promise<void> {
  if (!entry.clipped) await writeJson(store, keys.reply(entry.key), { runId, ...entry } satisfies StoredReply);
}

export async function findReply(store: Store, callKey: string): Promise<StoredReply | undefined> {
  const reply = unlessDamaged<StoredReply>(await store.read(keys.reply(callKey)));
  return reply && Date.now() - reply.at < REUSE_MS ? reply : undefined;
}
