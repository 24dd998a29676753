import type { Generation, ResultId } from '../../schemas/journal.ts';
import type { Json } from '../../schemas/json.ts';
import type { Case, Model, RenderedPrompt } from '../../schemas/plan.ts';
import type { Ask } from '../claude/ask.ts';
import { SHARE_OF_PRICE } from '../claude/cost.ts';
import { describeFailure } from '../claude/failures.ts';
import { Meter } from '../claude/meter.ts';
import { outputOf, structuredOutputOf } from '../claude/reply.ts';
import { buildRequest } from '../claude/request.ts';
import { askToTheEnd } from '../claude/turn.ts';
import { gradersWithin } from '../graders/within.ts';
import { parseJson } from '../json.ts';
import { readApplicationReply } from './application.ts';
import { gradeStage } from './grade.ts';
import { hookContext, promptText } from './hook-context.ts';
import { modelOf, promptFor } from './results.ts';
import type { ShardWork, Stage } from './shard-work.ts';
import { Stopwatch } from './stopwatch.ts';

export const generateStage: Stage = {
  name: 'generate',
  async handle(work, item, result): Promise<void> {
    const { writer, run } = work;
    const known = writer.journal.outputOf(result);
    if (known && (known.error === null || known.session === run.session)) return;
    await writer.append({ type: 'output', result, session: run.session, ...(await generate(work, item, result)) });
  },
  // Otherwise the judge's rate limit would go unused until the slowest reply of a shard was in.
  next: ({ route }, item) => (route === 'live' && item.output === undefined ? gradeStage : undefined),
};

async function generate(work: ShardWork, item: Case, result: ResultId): Promise<Generation> {
  const model = modelOf(work.plan, result);
  const prompt = promptFor(item, result);
  if (item.output !== undefined || model.kind === 'given' || !prompt) return unmetered(item.output ?? '');
  if (model.kind === 'echo') return { ...unmetered(promptText(prompt)), costUsd: 0, standardCostUsd: 0, latencyMs: 0 };

  const needsLatency = gradersWithin(item.graders).some(({ type }) => type === 'latency');
  const route = model.kind === 'hook' ? 'live' : work.route;
  const askOn = (meter: Meter): Ask => {
    const ask = work.caller.askFor({ purpose: 'generate', result }, meter, route);
    return (question) => ask({ ...question, needsLatency });
  };
  if (model.kind === 'hook') return askApplication(work, askOn, item, model, prompt);
  const meter = new Meter(work.rates);
  return { ...(await askClaude(askOn(meter), model, prompt)), ...metered(meter) };
}

async function askClaude(
  ask: Ask,
  model: Extract<Model, { kind: 'claude' }>,
  prompt: RenderedPrompt,
): Promise<Pick<Generation, 'output' | 'error' | 'stopReason'>> {
  const request = buildRequest(model, prompt);
  const answer = await askToTheEnd(ask, { request, region: model.region });
  if ('failure' in answer) return { output: null, error: describeFailure(answer.failure), stopReason: null };
  const read = request.output_config?.format ? structuredOutputOf : outputOf;
  const text = read(answer.message);
  const output = model.parsesJson ? (parseJson(text) ?? text) : text;
  return { output, error: null, stopReason: answer.message.stop_reason };
}

async function askApplication(
  { hooks, rates }: ShardWork,
  askOn: (meter: Meter) => Ask,
  item: Case,
  model: Extract<Model, { kind: 'hook' }>,
  prompt: RenderedPrompt,
): Promise<Generation> {
  const meter = new Meter(rates);
  const stopwatch = new Stopwatch();
  const ask: Ask = (question) => {
    const part = new Meter(rates, meter);
    const endWait = stopwatch.startWait();
    return askOn(part)(question).finally(() => endWait(part.latencyMs ?? 0));
  };
  const context = hookContext(item, model, prompt);
  const args = [context.prompt, { id: model.label, config: model.config }, context];
  const outcome = await hooks.run({ hook: model.hook, role: 'model', args, ask });
  const { output, error, costUsd } = readApplicationReply(outcome);
  // An application that made no call through evalpipe may have paid someone else, so only it can say what it cost.
  const stated = { costUsd: costUsd && costUsd * SHARE_OF_PRICE[rates.tier], standardCostUsd: costUsd };
  const cost = meter.calls > 0 ? metered(meter) : stated;
  const latencyMs = meter.latencyMs === null ? null : stopwatch.latencyMs(outcome.durationMs);
  return { ...unmetered(output), ...cost, error, latencyMs };
}

function metered(meter: Meter): Omit<Generation, 'output' | 'error' | 'stopReason'> {
  const { calls, costUsd, standardCostUsd, latencyMs, inputTokens, outputTokens, reusedCalls } = meter;
  const cached = calls > 0 && reusedCalls === calls;
  return {
    costUsd,
    standardCostUsd,
    latencyMs: calls > 0 ? latencyMs : null,
    inputTokens,
    outputTokens,
    cached,
    reusedCalls,
  };
}

function unmetered(output: Json): Generation {
  return {
    output,
    error: null,
    stopReason: null,
    costUsd: null,
    standardCostUsd: null,
    latencyMs: null,
    inputTokens: null,
    outputTokens: null,
    cached: false,
    reusedCalls: 0,
  };
}
