import type { Run } from '../../schemas/run.ts';
import { Journal } from './journal.ts';
import { keys } from './layout.ts';
import { findReply, indexReply, REUSE_MS } from './replies.ts';
import { isUnderWay, listRuns } from './runs.ts';
import type { Store } from './store.ts';

const DAY_MS = 86_400_000;

export interface Pruning {
  runIds: string[];
  olderThanDays: number | undefined;
  dryRun: boolean;
}

export interface Pruned {
  runs: string[];
  replies: number;
  bytes: number;
}

/** Deletes the runs that are named or old, and the replies that are old or past reuse. A run under way is never touched. */
export async function prune(store: Store, { runIds, olderThanDays, dryRun }: Pruning): Promise<Pruned> {
  const cutoff = olderThanDays === undefined ? 0 : Date.now() - olderThanDays * DAY_MS;
  const replyCutoff = Math.max(cutoff, Date.now() - REUSE_MS);
  const isDoomed = (run: Run): boolean =>
    !isUnderWay(run) && (runIds.includes(run.id) || Date.parse(run.endedAt ?? run.startedAt) < cutoff);
  const runs = await listRuns(store);
  const pruned: Pruned = { runs: runs.filter(isDoomed).map(({ id }) => id), replies: 0, bytes: 0 };

  for (const runId of [...pruned.runs, ...(await strayFolders(store, runs))]) {
    for (const { size } of await store.files(keys.run(runId))) pruned.bytes += size;
    // The record goes first, so that an interrupted prune leaves no half of a run on show.
    if (!dryRun) for (const key of [keys.record(runId), keys.run(runId)]) await store.remove(key);
  }
  for (const folder of await store.children(keys.replies)) {
    for (const { key, size, modifiedMs } of await store.files(`${keys.replies}/${folder}`)) {
      if (modifiedMs >= replyCutoff) continue;
      pruned.replies += 1;
      pruned.bytes += size;
      if (!dryRun) await store.remove(key);
    }
  }
  if (!dryRun) for (const run of runs) if (!isDoomed(run)) await mendIndex(store, run, replyCutoff);
  return pruned;
}

/** What a command left behind when it was killed while checking its cases. */
async function strayFolders(store: Store, runs: Run[]): Promise<string[]> {
  const known = new Set(runs.map(({ id }) => id));
  const strays: string[] = [];
  for (const name of await store.children(keys.runs)) {
    if (known.has(name) || !/^\d{8}-\d{6}-\w+$/.test(name)) continue;
    const files = await store.files(keys.run(name));
    if (files.every(({ modifiedMs }) => modifiedMs < Date.now() - DAY_MS)) strays.push(name);
  }
  return strays;
}

/** Puts back any reply that a run's journals hold and the index has lost. */
async function mendIndex(store: Store, run: Run, since: number): Promise<void> {
  if (run.endedAt !== null && Date.parse(run.endedAt) < since) return;
  for (const shard of await store.children(keys.journals(run.id))) {
    const { replies } = await Journal.read(store, keys.journal(run.id, Number(shard)));
    for (const reply of replies.toReversed()) {
      if (reply.at >= since && !(await findReply(store, reply.key))) await indexReply(store, run.id, reply);
    }
  }
}
