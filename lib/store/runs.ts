import { hostname } from 'node:os';
import pLimit from 'p-limit';
import type { Case, Plan } from '../../schemas/plan.ts';
import { FORMAT_VERSION, type Run, runSchema } from '../../schemas/run.ts';
import type { ShardIndex } from '../../schemas/shard.ts';
import { InputError } from '../errors.ts';
import { isAlive } from '../processes.ts';
import { keys } from './layout.ts';
import { readProgress } from './progress.ts';
import { readJson, type Store } from './store.ts';

export async function readRun(store: Store, runId: string): Promise<Run> {
  const run = await tryReadRun(store, runId);
  if (!run) throw new InputError(`There is no run ${runId} in ${store.location}. \`evalpipe runs\` lists them.`);
  return run;
}

/** Newest first. */
export async function listRuns(store: Store): Promise<Run[]> {
  const runs = await pLimit(32).map(await newestIds(store), (runId) => tryReadRun(store, runId));
  return runs.filter((run) => run !== undefined);
}

/** The run that an id or a prefix of one names, or the `previous` or (by default) `latest` of the given kind. */
export async function findRun(store: Store, prefix?: string, kind: Run['kind'] = 'start'): Promise<Run> {
  if (prefix === 'previous') return previousRun(store, await findRun(store, 'latest', kind));
  const runIds = await newestIds(store);
  if (prefix === undefined || prefix === 'latest') {
    for (const runId of runIds) {
      const run = await tryReadRun(store, runId);
      if (run?.kind === kind) return run;
    }
    throw new InputError(`${store.location} holds no runs yet. Make one with \`evalpipe ${kind} FILE\`.`);
  }
  const matches = runIds.filter((runId) => runId.startsWith(prefix));
  if (matches.length > 1) {
    const examples = matches.slice(0, 3).join(', ');
    throw new InputError(`"${prefix}" starts the ids of ${matches.length} runs (${examples}). Give more of the id.`);
  }
  return readRun(store, matches[0] ?? prefix);
}

export async function previousRun(store: Store, latest: Run): Promise<Run> {
  const { id, kind, pipeline, simulated, settings } = latest;
  const earlier = (await listRuns(store)).filter(
    (run) =>
      run.id < id &&
      run.kind === kind &&
      run.pipeline === pipeline &&
      run.simulated === simulated &&
      run.settings.smoke === settings.smoke,
  );
  // A run that stopped at a mistyped model or a refused key has nothing to compare.
  for (const run of earlier) if ((await readProgress(store, run.id)).done > 0) return run;
  throw new InputError(`${id} is the first run of its kind for ${pipeline}, so there is no previous one.`);
}

export function readPlan(store: Store, runId: string): Promise<Plan> {
  return readPart(store, keys.plan(runId));
}

export function readShardIndex(store: Store, runId: string): Promise<ShardIndex> {
  return readPart(store, keys.shardIndex(runId));
}

export function readShard(store: Store, runId: string, shard: number): Promise<Case[]> {
  return readPart(store, keys.shard(runId, shard));
}

export async function readPart<T>(store: Store, key: string): Promise<T> {
  const part = await readJson<T>(store, key);
  if (part === undefined) throw new InputError(`${key} is missing from ${store.location}. Was the run pruned?`);
  return part;
}

/** Whether the run is recorded as running although the process that served it has died. */
export function isAbandoned({ status, owner }: Run): boolean {
  return status === 'running' && owner?.host === hostname() && !isAlive(owner.pid);
}

async function newestIds(store: Store): Promise<string[]> {
  return (await store.children(keys.runs)).filter((name) => !name.startsWith('.')).reverse();
}

/** A run's record is written last, so a folder without one is a run that is still being checked. */
async function tryReadRun(store: Store, runId: string): Promise<Run | undefined> {
  const record = await readJson<Run>(store, keys.record(runId));
  if (record && record.formatVersion > FORMAT_VERSION) {
    throw new InputError(
      `Run ${runId} in ${store.location} has store format ${record.formatVersion}, and this evalpipe reads up to ` +
        `${FORMAT_VERSION}. Upgrade evalpipe to open it.`,
    );
  }
  return record && runSchema.parse(record);
}

export function isUnderWay(run: Run): boolean {
  return run.status === 'running' && !isAbandoned(run);
}

/** The status as people are told it. */
export function statusOf(run: Run): Run['status'] {
  return isAbandoned(run) ? 'incomplete' : run.status;
}
