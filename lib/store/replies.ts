import type { ReplyEntry } from '../../schemas/journal.ts';
import { keys } from './layout.ts';
import { readJson, type Store, writeJson } from './store.ts';

export const REUSE_MS = 14 * 24 * 3_600_000;

export interface StoredReply extends Pick<ReplyEntry, 'message' | 'latencyMs' | 'at'> {
  runId: string;
}

/**
 * The index for reuse across runs: a file for each request, so that a lookup costs the same in any size of store.
 * The journals hold the originals.
 */
export async function indexReply(store: Store, runId: string, entry: ReplyEntry): Promise<void> {
  if (entry.clipped) return;
  const { message, latencyMs, at } = entry;
  await writeJson(store, keys.reply(entry.key), { runId, message, latencyMs, at } satisfies StoredReply);
}

export async function findReply(store: Store, callKey: string): Promise<StoredReply | undefined> {
  try {
    const reply = await readJson<StoredReply>(store, keys.reply(callKey));
    return reply && Date.now() - reply.at < REUSE_MS ? reply : undefined;
  } catch (error) {
    // The index is not synced to disk, so a power cut can leave a file empty.
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
