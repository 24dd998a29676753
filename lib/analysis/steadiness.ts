import type { Steadiness, UnsteadyOutput } from '../../schemas/calibration.ts';
import type { Case, Plan } from '../../schemas/plan.ts';
import { GIVEN } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import { InputError } from '../errors.ts';
import { judgeModelsOf } from '../graders/check.ts';
import type { SampledOutput } from '../labels/sample.ts';
import { promptFor } from '../run/results.ts';
import { Journal } from '../store/journal.ts';
import { keys } from '../store/layout.ts';
import { readPlan } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';
import { sumBy } from '../sum.ts';
import { tidy } from './figures.ts';
import { OUTCOME_COUNTS } from './sql.ts';

/** A case may be drawn more than once, with another output. */
const idOf = ({ case_id }: SampledOutput, at: number): string => `${case_id}#${at + 1}`;

/** A plan that has a run's judges grade each sampled output `repeats` times, and generates nothing. */
export async function planRejudging(
  store: Store,
  run: Run,
  sample: SampledOutput[],
  repeats: number,
): Promise<{ plan: Plan; cases: Case[] }> {
  const cases: Case[] = [];
  for (const shard of new Set(sample.map((sampled) => sampled.shard))) {
    const journal = await Journal.read(store, keys.journal(run.id, shard));
    for (const [at, sampled] of sample.entries()) {
      if (sampled.shard === shard) cases.push(judgesOnly(sampled, at, journal));
    }
  }
  if (cases.every(({ graders }) => graders.length === 0)) {
    throw new InputError(`No judge graded an output of run ${run.id}, so --repeats has nothing to repeat.`);
  }
  const plan: Plan = {
    ...(await readPlan(store, run.id)),
    prompts: [{ name: GIVEN, source: '', form: 'text' }],
    models: [{ kind: 'given', label: GIVEN }],
    candidates: [{ prompt: GIVEN, model: GIVEN }],
    repeats,
    gate: { minPassRate: null, needs: 'some' },
    reportFiles: [],
  };
  return { plan, cases };
}

function judgesOnly(sampled: SampledOutput, at: number, journal: Journal): Case {
  const { candidates, transform, threshold, prompts, graders, ...kept } = sampled.item;
  const result = { ...sampled, caseId: sampled.case_id };
  const prompt = promptFor({ prompts }, sampled);
  return {
    ...kept,
    id: idOf(sampled, at),
    prompts: prompt ? { [GIVEN]: prompt } : {},
    // The tables hold outputs as text, while a grader's `field` or `transform` may have been given data.
    output: journal.verdictOf(result)?.transformed ?? journal.outputOf(result)?.output ?? sampled.output,
    graders: graders.filter((grader) => judgeModelsOf([grader]).length > 0),
  };
}

interface Spread extends Omit<UnsteadyOutput, 'prompt' | 'model' | 'repeat'> {
  grader: string;
  errors: number;
  usable: number;
  deviation: number | null;
}

/** By judge, from the run that `planRejudging` was made for. */
export async function measureSteadiness(
  store: Store,
  rerun: Run,
  sample: SampledOutput[],
): Promise<Map<string, Steadiness>> {
  const spreads = await withViews(store, [rerun], ['grades'], (database) =>
    database.rows<Spread>(`
      SELECT grader, case_id, ${OUTCOME_COUNTS}, count(*) FILTER (status <> 'error') AS usable,
        min(score) AS lowest, max(score) AS highest, stddev_samp(score) AS deviation
      FROM grades WHERE judged GROUP BY ALL ORDER BY least(passed, failed) DESC, highest - lowest DESC, case_id`),
  );
  const sources = new Map(sample.map((sampled, at) => [idOf(sampled, at), sampled]));
  const unsteadyIn = ({ case_id: id, passed, failed, lowest, highest }: Spread): UnsteadyOutput[] => {
    const source = sources.get(id);
    if (!source || (passed * failed === 0 && lowest === highest)) return [];
    const { case_id, prompt, model, repeat } = source;
    return [{ case_id, prompt, model, repeat, passed, failed, lowest, highest }];
  };
  const steadinessOf = (own: Spread[]): Steadiness => {
    const measured = own.filter(({ usable }) => usable > 1);
    const deviations = sumBy(measured, ({ deviation }) => Number(deviation));
    return {
      outputs: measured.length,
      flipped: measured.filter(({ passed, failed }) => passed > 0 && failed > 0).length,
      score_deviation: measured.length > 0 ? tidy(deviations / measured.length) : null,
      errors: sumBy(own, ({ errors }) => errors),
      unsteady: measured.flatMap(unsteadyIn),
    };
  };
  const judges = new Set(spreads.map(({ grader }) => grader));
  return new Map([...judges].map((judge) => [judge, steadinessOf(spreads.filter(({ grader }) => grader === judge))]));
}
