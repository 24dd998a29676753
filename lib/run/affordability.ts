import type { Case, Plan } from '../../schemas/plan.ts';
import type { Run, RunSettings } from '../../schemas/run.ts';
import { costOfUsage } from '../claude/cost.ts';
import { hasKey, NO_KEY, readCredentials } from '../claude/credentials.ts';
import { isOnBedrock } from '../claude/models.ts';
import { InputError } from '../errors.ts';
import { judgeModelsOf } from '../graders/check.ts';

export interface Means extends Pick<Run, 'simulated'>, Pick<Plan, 'prices'>, Pick<RunSettings, 'budgetUsd' | 'batch'> {
  /** A cluster's workers have keys of their own. */
  callsFromHere: boolean;
}

export function modelIdsOf({ models }: Plan): string[] {
  return models.flatMap((model) => (model.kind === 'claude' ? [model.id] : []));
}

/** Refuses models that cannot be called as asked: with no key, no batch service, or no price to hold a budget with. */
export function checkMeans(models: string[], { simulated, prices, budgetUsd, batch, callsFromHere }: Means): void {
  for (const model of models) {
    if (batch && isOnBedrock(model)) {
      throw new InputError(
        `Bedrock does not serve the Message Batches API, so ${model} cannot run with --batch. Leave it off.`,
      );
    }
    const needsKey = callsFromHere && !simulated && !isOnBedrock(model);
    if (needsKey && !hasKey(readCredentials())) throw new InputError(NO_KEY);
    if (budgetUsd !== null && costOfUsage({}, { model, tier: 'standard', prices }) === null) {
      throw new InputError(`${model} has no known price, so --budget cannot cap it. Add it under \`prices\`.`);
    }
  }
}

/** Passes the cases on, checking each judge when it first appears. */
export async function* withJudgesChecked(
  cases: AsyncIterable<Case> | Iterable<Case>,
  means: Means,
): AsyncGenerator<Case> {
  const checked = new Set<string>();
  for await (const item of cases) {
    const judges = judgeModelsOf(item.graders).filter((judge) => !checked.has(judge));
    checkMeans(judges, means);
    for (const judge of judges) checked.add(judge);
    yield item;
  }
}
