import { readFile } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import type { Plan } from '../../schemas/plan.ts';
import { keys } from '../store/layout.ts';
import { readJson, type Store, writeJson } from '../store/store.ts';
import { Mirror } from './mirror.ts';
import { HookPool } from './pool.ts';

/** Each path is relative to the plan's folder. */
type Snapshot = { path: string; base64: string }[];

/** Copies into a run every hook file that the pool has loaded, with the local files that they import. */
export async function saveHookFiles(store: Store, runId: string, pool: HookPool): Promise<void> {
  const snapshot: Snapshot = [];
  for (const file of pool.files) {
    snapshot.push({ path: relative(pool.folder, file), base64: await readFile(file, 'base64') });
  }
  if (snapshot.length > 0) await writeJson(store, keys.hookFiles(runId), snapshot);
}

/** The pool that checked this plan if it is at hand, and otherwise one that runs the files the run started with. */
export async function openRunHooks(
  store: Store,
  runId: string,
  plan: Pick<Plan, 'file'>,
  warmPool?: HookPool,
): Promise<HookPool> {
  const folder = dirname(plan.file);
  if (warmPool?.folder === folder) return warmPool;
  const snapshot = (await readJson<Snapshot>(store, keys.hookFiles(runId))) ?? [];
  const files = new Map(snapshot.map(({ path, base64 }) => [resolve(folder, path), Buffer.from(base64, 'base64')]));
  return new HookPool({ folder, copies: new Mirror(folder, files) });
}

export async function copyHookFiles(store: Store, fromRunId: string, toRunId: string): Promise<void> {
  const snapshot = await store.read(keys.hookFiles(fromRunId));
  if (snapshot) await store.write(keys.hookFiles(toRunId), snapshot);
}
