import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ResultId } from '../../schemas/journal.ts';
import type { Case } from '../../schemas/plan.ts';
import type { ShardReport, ShardTask } from '../../schemas/shard.ts';
import { saveWanted } from '../claude/batch/wanted.ts';
import { Allowance, type Rates } from '../claude/budget.ts';
import { Caller } from '../claude/caller.ts';
import { type Halt, reasonFor } from '../claude/halt.ts';
import { SUPERSEDED } from '../claude/live.ts';
import { Interruption } from '../errors.ts';
import type { Hooks } from '../hooks/types.ts';
import { JournalWriter } from '../store/journal-writer.ts';
import { keys } from '../store/layout.ts';
import { readShard } from '../store/runs.ts';
import { mendShardTables, writeShardTables } from '../store/shard-tables.ts';
import { committedUsd } from '../store/tally.ts';
import { resultsOf } from './results.ts';
import type { RunScope } from './scopes.ts';

const SUCCESSOR_CHECK_MS = 1000;

/** What a stage has to work with while it handles one shard. */
export interface ShardWork extends Pick<RunScope, 'run' | 'plan'> {
  writer: JournalWriter;
  caller: Caller;
  hooks: Hooks;
  /** The prices of the run's table. */
  rates: Rates;
  /** How generation and judge calls go. A hook waits for its own calls, so those are always live. */
  route: 'live' | 'batch';
}

export interface Stage {
  name: 'generate' | 'grade';
  /** Does a result's part of the stage, unless the journal has it already. */
  handle(work: ShardWork, item: Case, result: ResultId): Promise<void>;
  /** The stage that a case may go straight on to, ahead of the rest of its shard. */
  next?(work: ShardWork, item: Case): Stage | undefined;
}

/** Runs a stage over a shard until every result is in the journal, is waiting for a batch, or the halt is raised. */
export async function workOnShard(
  scope: RunScope,
  stage: Stage,
  { shard, ceiling, only }: ShardTask,
  halt: Halt,
): Promise<ShardReport> {
  const { store, run, plan, api } = scope;
  const cases = await readShard(store, run.id, shard);
  const writer = await JournalWriter.open(store, keys.journal(run.id, shard));
  const { journal } = writer;
  const { prices } = plan;
  const allowance =
    ceiling && new Allowance(ceiling, committedUsd(journal.tally()), { tier: 'standard', prices }, scope.lengths);
  const caller = new Caller({ store, run, prices, api, writer, allowance: allowance ?? undefined, halt });
  const work: ShardWork = {
    run,
    plan,
    writer,
    caller,
    hooks: haltingHooks(scope, halt),
    rates: { tier: run.settings.batch ? 'batch' : 'standard', prices },
    route: run.settings.batch ? 'batch' : 'live',
  };

  scope.showProgress(shard, journal);
  const watch = setInterval(() => void haltIfSuperseded(writer, halt).catch(() => {}), SUCCESSOR_CHECK_MS);
  try {
    await handleAll(work, stage, cases, only, halt);
  } finally {
    clearInterval(watch);
    await writer.close();
  }

  await haltIfSuperseded(writer, halt);
  if (halt.reason !== SUPERSEDED) {
    if (run.settings.batch)
      await saveWanted(store, { runId: run.id, stage: stage.name, shard }, [...caller.wanted.values()]);
    const results = cases.flatMap((item) => resultsOf(plan, item));
    if (stage.name === 'grade') {
      await writeShardTables(store, run, { shard, results, journal });
      if (await writer.hasSuccessor()) await mendShardTables(store, run, { shard, results });
    }
  }
  const tally = journal.tally();
  scope.showProgress(shard, tally);
  return { committedUsd: committedUsd(tally), waiting: caller.wanted.size };
}

async function handleAll(
  work: ShardWork,
  stage: Stage,
  cases: Case[],
  only: ShardTask['only'],
  halt: Halt,
): Promise<void> {
  const haltOnFault = (error: unknown): void => {
    if (!(error instanceof Interruption)) halt.raise(reasonFor(error));
  };
  const handleCase = async (current: Stage, item: Case): Promise<void> => {
    const results = resultsOf(work.plan, item, only);
    await Promise.all(results.map((result) => current.handle(work, item, result).catch(haltOnFault)));
    const next = !halt.reason && current.next?.(work, item);
    if (next) await handleCase(next, item);
  };
  const handled: Promise<void>[] = [];
  for (const item of cases) {
    if (halt.reason) break;
    handled.push(handleCase(stage, item));
    // Slow graders must not starve the heartbeat, or the replies that other shards are waiting for.
    await nextTurn();
  }
  await Promise.all(handled);
}

async function haltIfSuperseded(writer: JournalWriter, halt: Halt): Promise<void> {
  if (await writer.hasSuccessor()) halt.raise(SUPERSEDED);
}

function haltingHooks({ hooks, hookTurn }: RunScope, halt: Halt): Hooks {
  return {
    check: (hook, role) => hooks.check(hook, role),
    run: (job) =>
      hookTurn(() => {
        halt.throwIfRaised();
        return hooks.run(job);
      }),
  };
}
