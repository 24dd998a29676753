import type { EarlyStop } from '../../schemas/race.ts';
import { keys } from '../store/layout.ts';
import { type Store, writeJson } from '../store/store.ts';

/** By the candidate's place in the plan. A stop is final, and each has a file of its own so that none can be lost. */
export async function readStops(store: Store, runId: string): Promise<Map<number, EarlyStop>> {
  const files = [...(await store.readAll(keys.earlyStops(runId)))];
  return new Map(files.map(([name, content]) => [Number.parseInt(name, 10), JSON.parse(content.toString())]));
}

export function saveStop(store: Store, runId: string, candidate: number, stop: EarlyStop): Promise<void> {
  return writeJson(store, keys.earlyStop(runId, candidate), stop);
}
