import { createTwoFilesPatch, OMIT_HEADERS } from 'diff';
import type { ComparedSide, Comparison, Comparisons } from '../../schemas/comparison.ts';
import type { Candidate, Plan } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import { InputError } from '../errors.ts';
import { holm, mcnemar, pairedTest } from '../statistics/paired.ts';
import { readPlan } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';
import { sumBy } from '../sum.ts';
import { isAmong } from './candidate-names.ts';
import { concluded } from './conclusion.ts';
import { tidy } from './figures.ts';
import { type Pairing, pairCases } from './pairing.ts';

export interface Side {
  run: Run;
  /** A prompt, a model, or both. Without it, every candidate of the run. */
  candidate?: Partial<Candidate>;
}

interface Contestant {
  run: Run;
  plan: Plan;
  candidate: Candidate;
}

type Pair = Record<'a' | 'b', Contestant>;

/** What changed from `a` to `b`, on every case or only on `caseIds`. With no candidates to match there are no comparisons. */
export async function compare(
  store: Store,
  a: Side,
  b: Side,
  options: { caseIds?: string[] } = {},
): Promise<Comparisons> {
  if (a.run.simulated !== b.run.simulated) {
    const [simulated, real] = a.run.simulated ? [a.run, b.run] : [b.run, a.run];
    throw new InputError(`Run ${simulated.id} is simulated and ${real.id} is real. Compare two of one kind.`);
  }
  const [before, after] = await Promise.all([contestantsOf(store, a), contestantsOf(store, b)]);
  const pairs = pairUp(before, after);
  const named = ({ run, candidate }: Contestant): Candidate & { run_id: string } => ({ ...candidate, run_id: run.id });
  const runs = a.run.id === b.run.id ? [a.run] : [a.run, b.run];
  const pairings = await withViews(store, pairs.length > 0 ? runs : [], ['results', 'grades', 'cases'], (database) =>
    pairCases(
      database,
      pairs.map((pair) => ({ a: named(pair.a), b: named(pair.b) })),
      options.caseIds,
    ),
  );

  const left = (all: Contestant[], at: keyof Pair): Candidate[] =>
    all.filter((one) => pairs.every((pair) => pair[at] !== one)).map(({ candidate }) => candidate);
  return {
    simulated: a.run.simulated,
    comparisons: adjusted(pairings.map((pairing, at) => measure(pairs[at] as Pair, pairing))).map(concluded),
    unmatched: { a: left(before, 'a'), b: left(after, 'b') },
  };
}

async function contestantsOf(store: Store, { run, candidate }: Side): Promise<Contestant[]> {
  const plan = await readPlan(store, run.id);
  const chosen = plan.candidates.filter((one) => isAmong(one, candidate));
  return chosen.map(({ prompt, model }) => ({ run, plan, candidate: { prompt, model } }));
}

/** Matches by name. Where each side has only one prompt, or only one model, those match whatever they are called. */
function pairUp(before: Contestant[], after: Contestant[]): Pair[] {
  const varying = (['prompt', 'model'] as const).filter((part) =>
    [before, after].some((side) => new Set(side.map(({ candidate }) => candidate[part])).size > 1),
  );
  return after.flatMap((b) =>
    before.filter((a) => varying.every((part) => a.candidate[part] === b.candidate[part])).map((a) => ({ a, b })),
  );
}

type Measured = Omit<Comparison, 'verdict' | 'regressed' | 'conclusion'>;

function measure(pair: Pair, { counts, costPerSuccessUsd, stopped, graders, ...lists }: Pairing): Measured {
  const shared = sumBy(counts, ({ cases }) => cases);
  const isFair = shared > 0 && !stopped.a && !stopped.b;
  const sideOf = (at: keyof Pair): ComparedSide => ({
    run_id: pair[at].run.id,
    ...pair[at].candidate,
    tier: pair[at].run.settings.batch ? 'batch' : 'standard',
    stopped_early: stopped[at],
    pass_rate: isFair ? tidy(sumBy(counts, (count) => count[at] * count.cases) / shared) : null,
    cost_per_success_usd: isFair ? tidy(costPerSuccessUsd[at]) : null,
  });
  const [a, b] = [sideOf('a'), sideOf('b')];
  const test = isFair ? pairedTest(counts) : null;
  return {
    a,
    b,
    shared,
    ...lists,
    difference: test && Number(test.difference.toFixed(12)),
    ci_low: tidy(test?.interval?.[0]),
    ci_high: tidy(test?.interval?.[1]),
    p_value: tidy(test?.p),
    p_adjusted: null,
    test: test?.test ?? null,
    cost_change: costChange(a, b),
    graders: (stopped.a || stopped.b ? [] : graders).map((change) => ({
      ...change,
      a: tidy(change.a),
      b: tidy(change.b),
      p_value: Number(tidy(mcnemar(change.broken, change.fixed))),
      p_adjusted: 1,
    })),
    prompt_diff: diffOf(templateOf(pair.a), templateOf(pair.b)),
  };
}

/** Allows for the number of tests: the overall ones are one family, and the graders' are another. */
function adjusted(measured: Measured[]): Measured[] {
  const adjust = (tests: Pick<Measured, 'p_value' | 'p_adjusted'>[]): void => {
    const pValues = holm(tests.map(({ p_value: p }) => Number(p)));
    for (const [at, test] of tests.entries()) test.p_adjusted = tidy(pValues[at]);
  };
  adjust(measured.filter(({ p_value: p }) => p !== null));
  adjust(measured.flatMap(({ graders }) => graders));
  return measured;
}

function costChange(a: ComparedSide, b: ComparedSide): number | null {
  if (a.tier !== b.tier || !a.cost_per_success_usd || b.cost_per_success_usd === null) return null;
  return tidy(b.cost_per_success_usd / a.cost_per_success_usd - 1);
}

function templateOf({ plan, candidate }: Contestant): string {
  return plan.prompts.find(({ name }) => name === candidate.prompt)?.source ?? '';
}

function diffOf(a: string, b: string): string | null {
  if (a === b) return null;
  return createTwoFilesPatch('a', 'b', `${a}\n`, `${b}\n`, '', '', {
    context: 1,
    headerOptions: OMIT_HEADERS,
  }).trimEnd();
}
