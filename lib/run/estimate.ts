import type { Case, Plan } from '../../schemas/plan.ts';
import type { Tier } from '../../schemas/price.ts';
import { costOfUsage } from '../claude/cost.ts';
import { buildRequest } from '../claude/request.ts';
import { likelyInputTokens } from '../claude/request-size.ts';
import { judgeModelsOf } from '../graders/check.ts';
import { gradersWithin } from '../graders/within.ts';
import { candidatesOf, modelOf, promptFor } from './results.ts';

/** Nobody knows how long a reply will be, or how much of it thinking. */
export const OUTPUT_TOKENS = { low: 20, high: 1500 };
const INPUT_ERROR = { low: 0.7, high: 1.5 };
const JUDGE_INSTRUCTION_TOKENS = 500;

export interface Estimate {
  cases: number;
  results: number;
  ungraded_cases: number;
  generation_calls: number;
  judge_calls: number;
  estimated_low_usd: number;
  estimated_high_usd: number;
  /** Left out of the estimate. */
  unpriced_models: string[];
}

/** Counts a plan's work and guesses its cost, as if no stored reply were reused. */
export async function estimate(plan: Plan, cases: AsyncIterable<Case>, tier: Tier): Promise<Estimate> {
  const total: Estimate = {
    cases: 0,
    results: 0,
    ungraded_cases: 0,
    generation_calls: 0,
    judge_calls: 0,
    estimated_low_usd: 0,
    estimated_high_usd: 0,
    unpriced_models: [],
  };
  const addCall = (model: string, input: { low: number; high: number }, maxTokens = OUTPUT_TOKENS.high): void => {
    for (const end of ['low', 'high'] as const) {
      const usage = {
        input_tokens: input[end] * INPUT_ERROR[end],
        output_tokens: Math.min(maxTokens, OUTPUT_TOKENS[end]),
      };
      const costUsd = costOfUsage(usage, { model, tier, prices: plan.prices });
      if (costUsd !== null) total[`estimated_${end}_usd`] += costUsd * plan.repeats;
      else if (!total.unpriced_models.includes(model)) total.unpriced_models.push(model);
    }
  };

  for await (const item of cases) {
    const judges = gradersWithin(item.graders).flatMap((grader) =>
      grader.type === 'assert-set' ? [] : judgeModelsOf([grader]),
    );
    total.cases += 1;
    total.ungraded_cases += item.graders.length === 0 ? 1 : 0;
    for (const candidate of candidatesOf(plan, item)) {
      const model = modelOf(plan, candidate);
      const prompt = promptFor(item, candidate);
      const request = model.kind === 'claude' && prompt && item.output === undefined && buildRequest(model, prompt);
      const tokens = request ? likelyInputTokens(request) : JSON.stringify(item.vars).length / 4;
      if (request) addCall(request.model, { low: tokens, high: tokens }, request.max_tokens);
      // A judge may not be shown the inputs at all, or may read them in full and a long output too.
      const judged = {
        low: JUDGE_INSTRUCTION_TOKENS / 2,
        high: JUDGE_INSTRUCTION_TOKENS + tokens + OUTPUT_TOKENS.high,
      };
      for (const judge of judges) addCall(judge, judged);
      total.results += plan.repeats;
      total.generation_calls += request ? plan.repeats : 0;
      total.judge_calls += judges.length * plan.repeats;
    }
  }
  return total;
}
