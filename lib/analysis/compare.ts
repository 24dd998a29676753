import { createTwoFilesPatch, OMIT_HEADERS } from 'diff';
import type { ComparedSide, Comparisons } from '../../schemas/comparison.ts';
import type { Candidate } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import { InputError } from '../errors.ts';
import { holm, mcnemar, pairedTest } from '../statistics/paired.ts';
import { readPlan } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';
import { sumBy } from '../sum.ts';
import { isAmong } from './candidate-names.ts';
import { concluded, type Measured } from './conclusion.ts';
import { tidy } from './figures.ts';
import { type Pairing, pairCases, type RunCandidate } from './pairing.ts';
import { loadSummary } from './summary.ts';

export interface Side {
  run: Run;
  /** A prompt, a model, or both. Without it, every candidate of the run. */
  candidate?: Partial<Candidate>;
}

interface Contestant {
  run: Run;
  candidate: Candidate;
  template: string;
  isStopped: boolean;
  isUnfinished: boolean;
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
  const named = ({ run, candidate, isUnfinished }: Contestant): RunCandidate => ({
    ...candidate,
    run_id: run.id,
    is_unfinished: isUnfinished,
  });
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
  const [{ prompts }, { candidates }] = await Promise.all([readPlan(store, run.id), loadSummary(store, run)]);
  return candidates
    .filter((one) => isAmong(one, candidate))
    .map(({ prompt, model, standing, pending }) => ({
      run,
      candidate: { prompt, model },
      template: prompts.find(({ name }) => name === prompt)?.source ?? '',
      isStopped: standing === 'stopped',
      isUnfinished: pending > 0,
    }));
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

function measure(pair: Pair, { counts, costPerSuccessUsd, graders, ...lists }: Pairing): Measured {
  const shared = sumBy(counts, ({ cases }) => cases);
  const isStopped = pair.a.isStopped || pair.b.isStopped;
  const isFair = shared > 0 && !isStopped;
  const sideOf = (at: keyof Pair): ComparedSide => ({
    run_id: pair[at].run.id,
    ...pair[at].candidate,
    tier: pair[at].run.settings.batch ? 'batch' : 'standard',
    stopped_early: pair[at].isStopped,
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
    graders: (isStopped ? [] : graders).map((change) => ({
      ...change,
      a: tidy(change.a),
      b: tidy(change.b),
      p_value: Number(tidy(mcnemar(change.broken, change.fixed))),
      p_adjusted: 1,
    })),
    prompt_diff: diffOf(pair.a.template, pair.b.template),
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

function diffOf(a: string, b: string): string | null {
  if (a === b) return null;
  return createTwoFilesPatch('a', 'b', `${a}\n`, `${b}\n`, '', '', {
    context: 1,
    headerOptions: OMIT_HEADERS,
  }).trimEnd();
}
