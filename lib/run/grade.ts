import type { Verdict } from '../../schemas/grade.ts';
import type { OutputEntry, ResultId } from '../../schemas/journal.ts';
import type { Json } from '../../schemas/json.ts';
import type { Case } from '../../schemas/plan.ts';
import type { Ask } from '../claude/ask.ts';
import { Meter } from '../claude/meter.ts';
import { judgesWithin } from '../graders/check.ts';
import { gradeOutput } from '../graders/grade.ts';
import { applyTransform } from '../graders/transform.ts';
import { hookContext } from './hook-context.ts';
import { modelOf, promptFor } from './results.ts';
import type { ShardWork, Stage } from './shard-work.ts';

export const gradeStage: Stage = {
  name: 'grade',
  async handle(work, item, result): Promise<void> {
    const { writer, run } = work;
    const generation = writer.journal.outputOf(result);
    const known = writer.journal.verdictOf(result);
    if (!generation || (known && (known.status !== 'error' || known.session === run.session))) return;
    // It has yet to be generated again, and a new verdict would say that it had been.
    if (generation.error !== null && generation.session !== run.session) return;

    const meter = new Meter(work.rates);
    const verdict = await grade(work, item, result, generation, meter);
    const { costUsd: judgeCostUsd, reusedCalls } = meter;
    await writer.append({ type: 'verdict', result, session: run.session, ...verdict, judgeCostUsd, reusedCalls });
  },
};

async function grade(
  { plan, caller, hooks, route }: ShardWork,
  item: Case,
  result: ResultId,
  generation: OutputEntry,
  meter: Meter,
): Promise<Verdict & { transformed?: Json }> {
  if (generation.error !== null) return { status: 'error', score: null, reason: generation.error, grades: [] };

  const model = modelOf(plan, result);
  const context = hookContext(item, model, promptFor(item, result));
  const askJudge = caller.askFor({ purpose: 'judge', result }, meter, route, judgesWithin(item.graders).length);
  const askForHook = keepingVerdictsOnly(caller.askFor({ purpose: 'hook', result }, meter, 'live'));

  let { output } = generation;
  for (const transform of [model.transform, item.transform]) {
    if (!transform) continue;
    const applied = await applyTransform(transform, output, context, { hooks, ask: askForHook });
    if ('status' in applied) return { ...applied, score: applied.status === 'fail' ? 0 : null, grades: [] };
    output = applied.output;
  }

  const { stopReason, standardCostUsd: costUsd, latencyMs } = generation;
  const subject = { case: item, output, context, stopReason, costUsd, latencyMs };
  const verdict = await gradeOutput(subject, { askJudge, askForHook, hooks });
  return output === generation.output ? verdict : { ...verdict, transformed: output };
}

/** A reply that no hook could grade by is not reused, or `resume` would meet the same error for two weeks. */
function keepingVerdictsOnly(ask: Ask): Ask {
  return (question) => {
    // Without a schema, a hook may mean to read only the first few tokens.
    const useless = ['refusal', 'schema_enforcement_failed', question.request.output_config?.format && 'max_tokens'];
    return ask({ ...question, isWorthKeeping: ({ stop_reason }) => !useless.includes(stop_reason ?? 'end_turn') });
  };
}
