import { figuresOf } from '../../lib/analysis/figures.ts';
import { standingOf, winnerOf } from '../../lib/analysis/standing.ts';
import { referee, sumOf, waveAfter } from '../../lib/statistics/race.ts';
import { shuffled } from '../../lib/statistics/shuffle.ts';
import { seeded } from '../support/random.ts';

export const BAR = 0.9;
const MODEL_PRICES = [1, 2.6, 6];
const PROMPT_LENGTHS = [1, 1.1, 1.25];

/** True pass rates: three prompts on the small model, then on the middle one, then on the large one. */
export const SCENARIOS = {
  easy: [0.7, 0.78, 0.84, 0.86, 0.96, 0.97, 0.95, 0.98, 0.99],
  close: [0.87, 0.89, 0.905, 0.89, 0.91, 0.92, 0.91, 0.93, 0.95],
  worst: [0.85, 0.87, 0.88, 0.87, 0.88, 0.89, 0.88, 0.89, 0.93],
};

/** Cases with a lap for each candidate. Half of all outcomes follow the case's own difficulty, and costs are lognormal. */
export function drawGrid(rates, { cases, seed, repeats = 1 }) {
  const uniform = seeded(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  return Array.from({ length: cases }, (_, at) => {
    const [difficulty, length] = [uniform(), Math.exp(0.4 * normal())];
    const laps = rates.map((rate, candidate) => {
      const price = MODEL_PRICES[Math.floor(candidate / 3)] * PROMPT_LENGTHS[candidate % 3];
      const results = Array.from({ length: repeats }, () => {
        const passed = Number((uniform() < 0.5 ? difficulty : uniform()) < rate);
        return lap({ passed, failed: 1 - passed, costUsd: price * length * Math.exp(0.2 * normal()) });
      });
      return sumOf(results);
    });
    return { id: `${seed}-${at}`, difficulty, laps };
  });
}

export function lap(fields) {
  return { passed: 0, failed: 0, errors: 0, ungraded: 0, costUsd: 1, ...fields };
}

/** The place of the candidate that a report on these laps would select. */
function winnerAmong(lapsByCandidate) {
  const ranked = lapsByCandidate.flatMap((laps, at) => {
    if (!laps) return [];
    const { costUsd, ...counts } = sumOf(laps);
    const candidate = { ...figuresOf({ ...counts, cases: laps.length, graded_cost_usd: costUsd }), pending: 0, at };
    return { ...candidate, standing: standingOf(candidate, BAR) };
  });
  return winnerOf(ranked)?.at;
}

/** Races the shipped rule over a grid, in the shipped order and waves, and compares that with running all of it. */
function raceOver(grid, { repeats = 1, shuffle = true } = {}) {
  const order = shuffle ? shuffled(grid, ({ id }) => id, 1) : grid;
  const full = grid[0].laps.map((_, at) => order.map(({ laps }) => laps[at]));
  const runners = full.map((all) => ({ all, cases: all.length, laps: [], isStopped: false }));
  let rounds = 0;
  for (; ; rounds += 1) {
    const left = runners.filter(({ isStopped }) => !isStopped);
    const { stops, targets } = referee(left, { bar: BAR, repeats });
    for (const runner of stops.keys()) runner.isStopped = true;
    if (targets.size === 0) break;
    for (const [runner, target] of targets) {
      let end = 0;
      while (end < target) end += waveAfter(end);
      runner.laps = runner.all.slice(0, end);
    }
  }
  return {
    rounds,
    gridWinner: winnerAmong(full),
    winner: winnerAmong(runners.map(({ laps, isStopped }) => (isStopped ? undefined : laps))),
    saved: 1 - sumOf(runners.flatMap(({ laps }) => laps)).costUsd / sumOf(full.flat()).costUsd,
  };
}

export const ORDERS = {
  random: (grid) => grid,
  'hardest first': (grid) => grid.toSorted((a, b) => b.difficulty - a.difficulty),
  'easiest first': (grid) => grid.toSorted((a, b) => a.difficulty - b.difficulty),
};

/** Ids follow the file's order, as row numbers would. */
export function simulate(scenario, { cases, trials, order = 'random', repeats = 1, shuffle = true }) {
  const races = Array.from({ length: trials }, (_, seed) => {
    const sorted = ORDERS[order](drawGrid(SCENARIOS[scenario], { cases, seed, repeats }));
    const grid = sorted.map((item, at) => ({ ...item, id: `${seed}-${at}` }));
    return raceOver(grid, { repeats, shuffle });
  });
  const mean = (value) => races.reduce((sum, race) => sum + value(race), 0) / trials;
  return {
    agreement: mean(({ winner, gridWinner }) => winner === gridWinner),
    saved: mean(({ saved }) => saved),
    rounds: mean(({ rounds }) => rounds),
  };
}
