import { PRICES_AS_OF } from '../../lib/claude/models.ts';
import { percent, usd } from '../../lib/format.ts';
import { loadPipeline } from '../../lib/pipeline/load.ts';
import { checkRace } from '../../lib/race/check.ts';
import { checkMeans, modelIdsOf, withJudgesChecked } from '../../lib/run/affordability.ts';
import { type Estimate, estimate, OUTPUT_TOKENS } from '../../lib/run/estimate.ts';
import { screenOf, wrap } from '../../lib/terminal/screen.ts';
import { count, oneLine } from '../../lib/text.ts';
import type { Plan } from '../../schemas/plan.ts';
import type { Tier } from '../../schemas/price.ts';
import { print, printJson, warn } from '../output.ts';
import { overridesOf, type RunOptions, settingsOf } from '../settings/run-options.ts';

export default async function check(file: string, options: RunOptions): Promise<void> {
  const settings = settingsOf(options);
  const { batch, budgetUsd, earlyStop } = settings;
  const tier = batch ? 'batch' : 'standard';
  const { plan, cases, hooks } = await loadPipeline(file, { overrides: overridesOf(options), warn });
  try {
    checkRace(settings, plan.gate);
    const means = { simulated: false, prices: plan.prices, budgetUsd, batch, callsFromHere: false };
    checkMeans(modelIdsOf(plan), means);
    const found = await estimate(plan, withJudgesChecked(cases, means), tier);
    const { name, candidates, repeats, gate } = plan;
    if (options.json)
      printJson({ pipeline: name, candidates, repeats, min_pass_rate: gate.minPassRate, tier, ...found });
    else print(wrap(describe(plan, found, tier, earlyStop), screenOf(process.stdout)));
  } finally {
    await hooks.close();
  }
}

function describe({ name, candidates, repeats, gate }: Plan, found: Estimate, tier: Tier, earlyStop: boolean): string {
  const factors = [
    count(found.cases, 'case'),
    count(candidates.length, 'candidate'),
    ...(repeats > 1 ? [count(repeats, 'repeat')] : []),
  ];
  return [
    `${oneLine(name)} is ready to run: ${count(found.results, 'result')} from ${factors.join(' × ')}.`,
    gate.minPassRate === null
      ? 'There is no bar, so no winner will be named.'
      : `${gate.needs === 'every' ? 'Every' : 'Some'} candidate must pass ${percent(gate.minPassRate)}.`,
    found.ungraded_cases > 0 && `With no grader, and left out of the rate: ${count(found.ungraded_cases, 'case')}.`,
    `${count(found.generation_calls, 'generation call')} and ${count(found.judge_calls, 'judge call')}.`,
    `Estimated cost: ${usd(found.estimated_low_usd)} to ${usd(found.estimated_high_usd)}.`,
    `That is a guess, for replies of ${OUTPUT_TOKENS.low} to ${OUTPUT_TOKENS.high} tokens at ${tier} prices of ${PRICES_AS_OF}. It counts no reuse, and no calls that hooks make.`,
    earlyStop && 'These figures are for every candidate on every case. --early-stop buys that much at most.',
    found.unpriced_models.length > 0 && `Left out for want of a price: ${found.unpriced_models.join(', ')}.`,
  ]
    .filter(Boolean)
    .join('\n');
}
