import type { Run } from '../../schemas/run.ts';
import { Journal } from './journal.ts';
import { keys } from './layout.ts';
import { findReply, indexReply, REUSE_MS } from './replies.ts';
import { isUnderWay, listRuns } from './runs.ts';
import type { Store } from './store.ts';

const DAY_MS = 86_400_000;

/** Longer than a run that is really going writes nothing, as it does while it waits a day for a batch. */
const SILENT_MS = 3 * DAY_MS;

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
  const runs = await listRuns(store);
  const pruned: Pruned = { runs: [], replies: 0, bytes: 0 };
  for (const run of runs) {
    if (!runIds.includes(run.id) && Date.parse(run.endedAt ?? run.startedAt) >= cutoff) continue;
    // A run on a cluster or on another machine has no process here whose death would show that it is over.
    if (!isUnderWay(run) || (await isUntouchedSince(store, run.id, Math.min(cutoff, Date.now() - SILENT_MS))))
      pruned.runs.push(run.id);
  }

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
  if (!dryRun) for (const run of runs) if (!pruned.runs.includes(run.id)) await mendIndex(store, run, replyCutoff);
  return pruned;
}

/** What a command left behind when it was killed while checking its cases. */
async function strayFolders(store: Store, runs: Run[]): Promise<string[]> {
  const known = new Set(runs.map(({ id }) => id));
  const strays: string[] = [];
  for (const name of await store.children(keys.runs)) {
    if (known.has(name) || !/^\d{8}-\d{6}-\w+$/.test(name)) continue;
    if (await isUntouchedSince(store, name, Date.now() - DAY_MS)) strays.push(name);
  }
  return strays;
}

async function isUntouchedSince(store: Store, runId: string, time: number): Promise<boolean> {
  return (await store.files(keys.run(runId))).every(({ modifiedMs }) => modifiedMs < time);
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
