import type { EarlyStop } from '../../schemas/race.ts';
import { reachesBar } from '../analysis/standing.ts';
import { exceedsLimit } from './betting.ts';
import { wilson } from './intervals.ts';

/** Only stopping the full grid's winner changes the answer, so these add up to 5% for any number of candidates. */
const ALPHA = { failures: 0.04, cost: 0.01 };

const FIRST_WAVE = 20;
const WAVE_GROWTH = 0.2;

/** A round adds this share of a runner's cases so far: more would overshoot its stop, and less would take more rounds. */
const STRIDE = 0.4;

/** What a candidate did on one case, over its repeats. */
export interface Lap {
  passed: number;
  failed: number;
  errors: number;
  ungraded: number;
  /** Of generating the results that are not ungraded. Null where that is unknown. */
  costUsd: number | null;
}

export interface Runner {
  /** How many it has in all. */
  cases: number;
  /** In shuffled order, up to the first case that is not in yet. */
  laps: Lap[];
}

export interface Rules {
  bar: number;
  repeats: number;
}

export interface Ruling<R> {
  stops: Map<R, Pick<EarlyStop, 'cause' | 'certain'>>;
  /** How many cases each runner of the next round should have when it ends. The others wait. */
  targets: Map<R, number>;
  /** The cheapest per success of those that have finished at the bar. */
  leader: R | undefined;
}

/** The number of cases in the wave that follows so many. A round is a whole number of waves. */
export function waveAfter(cases: number): number {
  return Math.max(FIRST_WAVE, Math.floor(cases * WAVE_GROWTH));
}

/** Says which of the runners still in a race must stop, and which go on. No runner wins before it has run every case. */
export function referee<R extends Runner>(runners: R[], rules: Rules): Ruling<R> {
  const [leading] = runners
    .map((runner) => ({ runner, usd: costToBeat(runner, rules) }))
    .filter(({ usd }) => Number.isFinite(usd))
    .sort((a, b) => a.usd - b.usd);
  const toBeatUsd = leading?.usd ?? Number.POSITIVE_INFINITY;

  const stops: Ruling<R>['stops'] = new Map();
  const unfinished = runners.filter(({ laps, cases }) => laps.length < cases);
  for (const runner of unfinished) {
    const stop = reasonToStop(runner, rules, toBeatUsd);
    if (stop) stops.set(runner, stop);
  }
  const left = unfinished.filter((runner) => !stops.has(runner));
  return { stops, targets: targetsOf(left, rules, toBeatUsd), leader: leading?.runner };
}

/** What a success costs a runner that has finished at the bar, should each of its errors yet be paid for and fail. */
function costToBeat({ laps, cases }: Runner, { bar }: Rules): number {
  const { passed, failed, errors, costUsd } = sumOf(laps);
  if (laps.length < cases || costUsd === null || passed === 0 || !reachesBar(passed, passed + failed + errors, bar))
    return Number.POSITIVE_INFINITY;
  const dearestUsd = laps.reduce((most, lap) => Math.max(most, Number(lap.costUsd)), 0);
  return (costUsd + errors * dearestUsd) / passed;
}

/**
 * Each question is put as whether a sum over all cases exceeds a limit. An error adds what a pass would, since `resume`
 * may make it one, and an ungraded result adds exactly its share of the limit.
 */
function reasonToStop(
  { laps, cases }: Runner,
  { bar, repeats }: Rules,
  toBeatUsd: number,
): Pick<EarlyStop, 'cause' | 'certain'> | undefined {
  const ask = (cause: EarlyStop['cause'], perResult: number, draw: (lap: Lap) => number): string | undefined =>
    exceedsLimit(laps.map(draw), { size: cases, limit: perResult * cases * repeats }, ALPHA[cause]);

  const failures = ask('failures', 1 - bar, ({ failed, ungraded }) => failed + (1 - bar) * ungraded);
  if (failures) return { cause: 'failures', certain: failures === 'certain' };
  if (!Number.isFinite(toBeatUsd) || laps.some(({ costUsd }) => costUsd === null)) return undefined;
  const cost = ask('cost', toBeatUsd, (lap) => Number(lap.costUsd) + toBeatUsd * (lap.failed + lap.ungraded));
  return cost ? { cause: 'cost', certain: cost === 'certain' } : undefined;
}

/**
 * Everyone runs the first wave. After it, the cheapest runner that looks like winning goes on, and beside it every
 * cheaper one, as those must be ruled out in any case. This affects the bill and the wait, and never the guarantee.
 */
function targetsOf<R extends Runner>(runners: R[], { bar }: Rules, toBeatUsd: number): Map<R, number> {
  const starters = runners.filter(({ laps, cases }) => laps.length < Math.min(cases, FIRST_WAVE));
  if (starters.length > 0) return new Map(starters.map((runner) => [runner, Math.min(runner.cases, FIRST_WAVE)]));

  const cheapestFirst = runners
    .map((runner) => ({ runner, ...sumOf(runner.laps) }))
    .map((form) => ({ ...form, usd: (form.costUsd ?? Number.MAX_VALUE) / form.runner.laps.length }))
    .sort((a, b) => a.usd - b.usd);
  const targets = new Map<R, number>();
  for (const { runner, passed, failed, errors, costUsd } of cheapestFirst) {
    const { cases, laps } = runner;
    const graded = passed + failed + errors;
    const isFavourite = passed > 0 && reachesBar(passed, graded, bar) && Number(costUsd) / passed <= toBeatUsd;
    const isClear = isFavourite && targets.size === 0 && wilson(passed / graded, laps.length)[0] >= bar;
    targets.set(runner, isClear ? cases : Math.min(cases, Math.ceil(laps.length * (1 + STRIDE))));
    if (isFavourite) break;
  }
  return targets;
}

export function sumOf(laps: Lap[]): Lap {
  const total: Lap = { passed: 0, failed: 0, errors: 0, ungraded: 0, costUsd: 0 };
  for (const lap of laps) {
    total.passed += lap.passed;
    total.failed += lap.failed;
    total.errors += lap.errors;
    total.ungraded += lap.ungraded;
    total.costUsd = total.costUsd === null || lap.costUsd === null ? null : total.costUsd + lap.costUsd;
  }
  return total;
}
