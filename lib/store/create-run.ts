import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import type { Case, Plan } from '../../schemas/plan.ts';
import { FORMAT_VERSION, type Run } from '../../schemas/run.ts';
import type { ShardIndex } from '../../schemas/shard.ts';
import { cutWaves } from '../race/waves.ts';
import { candidatesOf } from '../run/results.ts';
import { cutShards, type Shard } from '../run/sharding.ts';
import { keys } from './layout.ts';
import { writeTablePart } from './parquet.ts';
import { saveRun } from './save-run.ts';
import { type Store, writeJson } from './store.ts';

export interface NewRun extends Pick<Run, 'kind' | 'simulated' | 'settings'> {
  plan: Plan;
  cases: AsyncIterable<Case> | Iterable<Case>;
  /** Stores whatever else the run needs, once its cases are in and before it can be seen. */
  beforeSaving?: (runId: string) => Promise<void>;
}

/** Copies a plan and its cases into the store, which from then on is all that the run needs. */
export async function createRun(store: Store, { plan, cases, beforeSaving, ...about }: NewRun): Promise<Run> {
  const startedAt = new Date();
  const owner = { id: newRunId(startedAt), simulated: about.simulated };
  await keepOutOfGit(store);
  try {
    const index: ShardIndex = { shards: [], resultsByCandidate: plan.candidates.map(() => 0) };
    let position = 0;
    const cut = about.settings.earlyStop ? cutWaves : cutShards;
    for await (const shard of cut(plan, cases)) {
      await writeShard(store, owner, index.shards.length, position, shard);
      index.shards.push({ results: shard.results, bytes: shard.bytes });
      position += shard.cases.length;
      countResults(index.resultsByCandidate, plan, shard.cases);
    }
    await writeJson(store, keys.shardIndex(owner.id), index);
    await writeJson(store, keys.plan(owner.id), plan);
    await beforeSaving?.(owner.id);

    const run: Run = {
      formatVersion: FORMAT_VERSION,
      id: owner.id,
      ...about,
      pipeline: plan.name,
      cases: position,
      results: index.resultsByCandidate.reduce((sum, results) => sum + results, 0),
      shards: index.shards.length,
      session: 1,
      status: 'running',
      stop: null,
      startedAt: startedAt.toISOString(),
      endedAt: null,
      owner: { host: hostname(), pid: process.pid },
      temporalUrl: null,
    };
    await saveRun(store, run);
    return run;
  } catch (error) {
    await store.remove(keys.run(owner.id));
    throw error;
  }
}

/** A store holds every input and output, so it must not be committed by accident. */
async function keepOutOfGit(store: Store): Promise<void> {
  const ours = ['/runs/', '/replies/', '/engine/', '/logs/', '/nights/', '/labels/', '/temporal.db*', '/.gitignore'];
  if (!(await store.read('.gitignore'))) await store.write('.gitignore', `${ours.join('\n')}\n`);
}

/** Such as `20270103-014556-3e8a1f`. Ids sort by age, to the millisecond. */
function newRunId(now: Date): string {
  const [date, time] = now.toISOString().replace(/[-:]/g, '').split(/[T.]/);
  const milliseconds = now.getUTCMilliseconds().toString(16).padStart(3, '0');
  return `${date}-${time}-${milliseconds}${randomBytes(2).toString('hex').slice(1)}`;
}

async function writeShard(
  store: Store,
  run: Pick<Run, 'id' | 'simulated'>,
  shard: number,
  firstPosition: number,
  { cases, lines }: Shard,
): Promise<void> {
  await store.write(keys.shard(run.id, shard), `[\n${lines.join(',\n')}\n]\n`);
  const rows = cases.map((item, offset) => ({
    run_id: run.id,
    simulated: run.simulated,
    case_id: item.id,
    position: firstPosition + offset,
    shard,
    origin: item.origin,
    description: item.description ?? null,
    vars: wellFormedJson(item.vars),
    kinds: wellFormedJson(item.kinds),
  }));
  await writeTablePart(store, { runId: run.id, table: 'cases', shard }, rows);
}

/** Text cut in the middle of an emoji ends in half a surrogate pair, whose escape DuckDB refuses as JSON. */
function wellFormedJson(value: object): string {
  const json = JSON.stringify(value);
  if (!json.includes('\\ud')) return json;
  return JSON.stringify(value, (_key, part) => (typeof part === 'string' ? Buffer.from(part).toString() : part));
}

function countResults(counts: number[], plan: Plan, cases: Case[]): void {
  for (const item of cases) {
    for (const candidate of candidatesOf(plan, item)) {
      const at = plan.candidates.indexOf(candidate);
      counts[at] = (counts[at] ?? 0) + plan.repeats;
    }
  }
}
