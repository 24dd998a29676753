import type { Attempt, Campaign } from '../../schemas/improve.ts';
import { findFailures } from '../analysis/failures.ts';
import type { Answer, Question } from '../claude/ask.ts';
import { Allowance } from '../claude/budget.ts';
import { Caller } from '../claude/caller.ts';
import { describeFailure } from '../claude/failures.ts';
import type { Halt } from '../claude/halt.ts';
import { Meter } from '../claude/meter.ts';
import { BEDROCK_PREFIX } from '../claude/models.ts';
import { InputError } from '../errors.ts';
import { resultsOf } from '../run/results.ts';
import type { RunScope } from '../run/scopes.ts';
import { JournalWriter } from '../store/journal-writer.ts';
import { keys } from '../store/layout.ts';
import { readPlan, readRun, readShard } from '../store/runs.ts';
import { saveRun } from '../store/save-run.ts';
import { writeShardTables } from '../store/shard-tables.ts';
import { shorten } from '../text.ts';
import { bestRunId, budgetLeft, setbacksOf } from './campaign.ts';
import { readRewrite, rewriteRequest } from './request.ts';
import { splitCases } from './split.ts';
import { checkRewrite } from './template.ts';
import { createTrial, promptOf } from './trial.ts';

const SHOWN = { groups: 8, examples: 3 };
const MOST_NOTE_CHARACTERS = 500;

/** The baseline's shard whose journal takes the rewriter's calls. */
const SHARD = 0;

/** Has the best prompt so far rewritten, and stores the run that will try it. `scope` is the baseline's. */
export async function rewritePrompt(scope: RunScope, campaign: Campaign, halt: Halt): Promise<Attempt> {
  const { store } = scope;
  const baseline = await readRun(store, campaign.baselineId);
  const best = await readRun(store, bestRunId(campaign));
  const plan = await readPlan(store, best.id);
  const [prompt, model] = [promptOf(plan), plan.models[0] as (typeof plan.models)[number]];
  const { shown } = await splitCases(store, baseline);
  const { groups } = await findFailures(store, best, { ...SHOWN, caseIds: shown });

  // Should this process die, a run that is marked as running has its bill read from its journals.
  await saveRun(store, { ...baseline, status: 'running' });
  const question: Question = {
    request: rewriteRequest(campaign.rewriter, { prompt, model, groups, discarded: setbacksOf(campaign) }),
    region: model.kind === 'claude' && campaign.rewriter.startsWith(BEDROCK_PREFIX) ? model.region : undefined,
    isUsable: (message) => readRewrite(message) !== undefined,
  };
  const answer = await askRewriter(scope, campaign, question, halt);
  if ('failure' in answer) return unusable(null, `The rewriter's call failed: ${describeFailure(answer.failure)}`);
  const rewrite = readRewrite(answer.message);
  if (!rewrite) return unusable(null, `The rewriter's reply held no template (${answer.message.stop_reason}).`);

  const change = shorten(rewrite.change, MOST_NOTE_CHARACTERS);
  try {
    checkRewrite(prompt, rewrite.template);
    const trial = await createTrial(store, baseline, rewrite.template, await budgetLeft(store, campaign));
    const temporalUrl = baseline.temporalUrl?.replace(baseline.id, trial.id) ?? null;
    await saveRun(store, { ...trial, owner: baseline.owner, temporalUrl });
    return { run_id: trial.id, change, verdict: 'unfinished', reason: 'Its trial did not finish.' };
  } catch (error) {
    if (error instanceof InputError) return unusable(change, error.message);
    throw error;
  }
}

function unusable(change: string | null, reason: string): Attempt {
  return { run_id: null, change, verdict: 'unusable', reason: shorten(reason, MOST_NOTE_CHARACTERS) };
}

async function askRewriter(scope: RunScope, campaign: Campaign, question: Question, halt: Halt): Promise<Answer> {
  const { store, run, plan, api } = scope;
  const rates = { tier: 'standard', prices: plan.prices } as const;
  const writer = await JournalWriter.open(store, keys.journal(run.id, SHARD));
  try {
    const leftUsd = await budgetLeft(store, campaign);
    const allowance = leftUsd === null ? undefined : new Allowance({ usd: leftUsd, isLast: true }, 0, rates);
    const caller = new Caller({ store, run, prices: plan.prices, api, writer, allowance, halt });
    return await caller.askFor({ purpose: 'improve', result: null }, new Meter(rates), 'live')(question);
  } finally {
    await writer.close();
    const results = (await readShard(store, run.id, SHARD)).flatMap((item) => resultsOf(plan, item));
    await writeShardTables(store, run, { shard: SHARD, results, journal: writer.journal });
  }
}
