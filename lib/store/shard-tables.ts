import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { OutputEntry, ReplyEntry, ResultId, VerdictEntry } from '../../schemas/journal.ts';
import type { Run } from '../../schemas/run.ts';
import type { Row } from '../../schemas/tables.ts';
import { tokensOf } from '../claude/cost.ts';
import { asText } from '../json.ts';
import { resultsOf } from '../run/results.ts';
import { Journal } from './journal.ts';
import { keys } from './layout.ts';
import { writeTablePart } from './parquet.ts';
import { journalsAhead } from './progress.ts';
import { readPlan, readShard } from './runs.ts';
import { type Store, writeJson } from './store.ts';
import { readTallies, type StoredTally } from './tally.ts';

const MEND_MS = 1000;
const SHARD_TABLES = ['results', 'grades', 'calls'] as const;

type IdColumns = Pick<Row<'results'>, 'run_id' | 'simulated' | 'case_id' | 'prompt' | 'model' | 'repeat'>;

/** Writes a shard's Parquet from its journal. Doing so again is harmless. */
export async function writeShardTables(
  store: Store,
  run: Run,
  { shard, results, journal }: { shard: number; results: ResultId[]; journal: Journal },
): Promise<StoredTally> {
  const verdicts = results.map((result) => journal.verdictOf(result)).filter((verdict) => verdict !== undefined);
  const errors = verdicts.filter(({ status }) => status === 'error');
  const session = errors.reduce((oldest, error) => Math.min(oldest, error.session), run.session);
  const tally = { ...journal.tally(), journalBytes: journal.bytes, session };
  const resultRows = verdicts.map((verdict) => resultRow(run, shard, verdict, journal.outputOf(verdict.result)));
  const gradeRows = verdicts.flatMap((verdict) => gradeRowsOf(run, verdict));
  const callRows = journal.replies.map((reply) => callRow(run, reply));

  await Promise.all([
    writeTablePart(store, { runId: run.id, table: 'results', shard }, resultRows),
    writeTablePart(store, { runId: run.id, table: 'grades', shard }, gradeRows),
    writeTablePart(store, { runId: run.id, table: 'calls', shard }, callRows),
  ]);
  await writeJson(store, keys.tally(run.id, shard), tally);
  return tally;
}

/**
 * For a writer that stalled while writing its tables, and so may have put them over its successor's. It writes them
 * again until the journal stands still; whoever adds to the journal after that will also write after it.
 */
export async function mendShardTables(
  store: Store,
  run: Run,
  part: { shard: number; results: ResultId[] },
): Promise<void> {
  for (let writtenBytes: number | undefined; ; await sleep(MEND_MS)) {
    const journal = await Journal.read(store, keys.journal(run.id, part.shard));
    if (journal.bytes === writtenBytes) return;
    writtenBytes = (await writeShardTables(store, run, { ...part, journal })).journalBytes;
  }
}

/** Rewrites the tables that are behind their journal, or that a power cut has emptied. Returns the tallies by shard. */
export async function refreshTables(store: Store, run: Run): Promise<Map<number, StoredTally>> {
  const tallies = await readTallies(store, run.id);
  const parts = await Promise.all(SHARD_TABLES.map((table) => store.files(keys.table(run.id, table))));
  for (const { key, size } of parts.flat()) if (size === 0) tallies.delete(Number.parseInt(basename(key), 10));
  const plan = await readPlan(store, run.id);
  for await (const [shard, journal] of journalsAhead(store, run.id, tallies)) {
    const results = (await readShard(store, run.id, shard)).flatMap((item) => resultsOf(plan, item));
    tallies.set(shard, await writeShardTables(store, run, { shard, results, journal }));
  }
  return tallies;
}

function idColumns(run: Run, { caseId, prompt, model, repeat }: ResultId): IdColumns {
  return { run_id: run.id, simulated: run.simulated, case_id: caseId, prompt, model, repeat };
}

function resultRow(run: Run, shard: number, verdict: VerdictEntry, generation?: OutputEntry): Row<'results'> {
  const written = generation?.error === null ? asText(generation.output) : null;
  const graded = verdict.transformed === undefined ? written : asText(verdict.transformed);
  return {
    output: graded,
    raw_output: graded === written ? null : written,
    status: verdict.status,
    score: verdict.score,
    reason: verdict.reason,
    cost_usd: generation ? generation.costUsd : 0,
    judge_cost_usd: verdict.judgeCostUsd,
    latency_ms: generation?.latencyMs ?? null,
    input_tokens: generation?.inputTokens ?? null,
    output_tokens: generation?.outputTokens ?? null,
    stop_reason: generation?.stopReason ?? null,
    cached: generation?.cached ?? false,
    shard,
    ...idColumns(run, verdict.result),
  };
}

function gradeRowsOf(run: Run, { result, grades }: VerdictEntry): Row<'grades'>[] {
  return grades.map((grade) => ({
    grader: grade.grader,
    parent: grade.parent,
    type: grade.type,
    judged: grade.judged,
    weight: grade.weight,
    status: grade.status,
    score: grade.score,
    scale_min: grade.scale?.[0] ?? null,
    scale_max: grade.scale?.[1] ?? null,
    reason: grade.reason,
    expected: grade.expected,
    ...idColumns(run, result),
  }));
}

function callRow(run: Run, { result, message, ...reply }: ReplyEntry): Row<'calls'> {
  const tokens = message.usage ? tokensOf(message.usage) : undefined;
  return {
    run_id: run.id,
    simulated: run.simulated,
    purpose: reply.purpose,
    model: reply.model,
    case_id: result?.caseId ?? null,
    prompt: result?.prompt ?? null,
    candidate_model: result?.model ?? null,
    repeat: result?.repeat ?? null,
    input_tokens: tokens?.input ?? null,
    output_tokens: tokens?.output ?? null,
    thinking_tokens: message.usage?.output_tokens_details?.thinking_tokens ?? null,
    cache_read_tokens: tokens?.cacheRead ?? null,
    cache_write_5m_tokens: tokens?.cacheWrite5m ?? null,
    cache_write_1h_tokens: tokens?.cacheWrite1h ?? null,
    tier: reply.tier,
    cost_usd: reply.costUsd,
    latency_ms: reply.latencyMs,
    stop_reason: message.stop_reason ?? null,
    called_at: new Date(reply.at),
  };
}
