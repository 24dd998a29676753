import type { WantedCall } from '../../../schemas/batch.ts';
import { keys } from '../../store/layout.ts';
import { readPart } from '../../store/runs.ts';
import { type Store, writeJson } from '../../store/store.ts';
import { keepMarks, markedPrefixes } from '../cache-marks.ts';

export type ShardCall = WantedCall & { shard: number };

/** Replaces the list of calls that one stage of a shard is waiting for. */
export function saveWanted(
  store: Store,
  { runId, stage, shard }: { runId: string; stage: string; shard: number },
  calls: WantedCall[],
): Promise<void> {
  const key = keys.wanted(runId, stage, shard);
  const marked: ShardCall[] = dropUnreadMarks(calls).map((call) => ({ ...call, shard }));
  return calls.length === 0 ? store.remove(key) : writeJson(store, key, marked);
}

/** Each request once. Grading comes first, so that a tight budget goes to finishing results before starting others. */
export async function* readWanted(store: Store, runId: string): AsyncGenerator<ShardCall> {
  const seen = new Set<string>();
  const files = await store.files(keys.allWanted(runId));
  const isGrading = (key: string): number => Number(key.includes('/grade-'));
  for (const { key } of files.toSorted((a, b) => isGrading(b.key) - isGrading(a.key))) {
    for (const call of await readPart<ShardCall[]>(store, key)) {
      if (!seen.has(call.key)) yield call;
      seen.add(call.key);
    }
  }
}

/**
 * The marks keep their five-minute life. Hits in a batch can be as few as three in ten, and at that rate the one-hour
 * write, at twice the price of input, would cost more than no caching.
 */
function dropUnreadMarks(calls: WantedCall[]): WantedCall[] {
  const prefixes = calls.map(({ payer, request }) => (payer.purpose === 'judge' ? markedPrefixes(request) : undefined));
  const uses = new Map<string | undefined, number>();
  for (const name of prefixes.flat()) if (name) uses.set(name, (uses.get(name) ?? 0) + 1);
  return calls.map((call, at) => {
    const names = prefixes[at];
    return names ? { ...call, request: keepMarks(call.request, (mark) => (uses.get(names[mark]) ?? 0) > 1) } : call;
  });
}
