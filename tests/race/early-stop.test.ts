import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pipelineOf, project, questionIn, simulator, until } from '../support/cli.ts';
import { boughtTwice } from '../support/ledger.ts';
import { drawGrid, ORDERS, SCENARIOS } from './scenarios.ts';

const [HAIKU, SONNET, OPUS] = ['claude-haiku-4-5', 'claude-sonnet-5-6', 'claude-opus-5-6'];
const MODELS = [HAIKU, SONNET, OPUS];
const USAGE = { input_tokens: 100, output_tokens: 20 };
const RACE = 'start p.yaml --early-stop';

const billOf = ({ bills }) => bills.reduce((sum, { costUsd }) => sum + costUsd, 0);
const callsTo = ({ bills }, model) => bills.filter(({ request }) => request.model === model).length;
const standings = ({ candidates }) => candidates.map(({ standing }) => standing);

/** Haiku fails every other case and Opus is dear, so Sonnet wins. */
async function threeModels(cases, options = {}, generate = {}) {
  const api = await simulator({
    reply: ({ model }, text) => ({ reply: model === HAIKU && questionIn(text) % 2 ? 'no' : 'ok', usage: USAGE }),
    ...options,
  });
  const select = { min_pass_rate: 0.9 };
  const pipeline = pipelineOf(cases, { generate: { models: MODELS, max_tokens: 300, ...generate }, select });
  return { api, ...project({ 'p.yaml': pipeline }, api.env) };
}

test('on 1,000 cases, hardest first, a race names the same winner for under a quarter of the bill', async () => {
  const grid = ORDERS['hardest first'](drawGrid(SCENARIOS.easy, { cases: 1000, seed: 1 }));
  const api = await simulator({
    reply: ({ model }, text) => {
      const { passed, costUsd } = grid[questionIn(text)].laps[MODELS.indexOf(model) * 3 + Number(text[1])];
      return { reply: passed ? 'ok' : 'no', usage: { input_tokens: Math.round(costUsd * 1000), output_tokens: 0 } };
    },
  });
  // The scenario's prices are in its token counts.
  const prices = Object.fromEntries(MODELS.map((model) => [model, { input: 1, output: 1 }]));
  const prompts = Object.fromEntries([0, 1, 2].map((at) => [`p${at}`, `p${at} {{question}}`]));
  const pipeline = pipelineOf(1000, { generate: { prompts, models: MODELS }, prices, select: { min_pass_rate: 0.9 } });
  const { json } = project({ 'p.yaml': pipeline }, api.env);
  const billedUsd = () => api.bills.splice(0).reduce((sum, { usage }) => sum + usage.input_tokens / 1e6, 0);

  const race = (await json(RACE)).data;
  expect(race.spent_usd).toBeCloseTo(billedUsd(), 6);
  const full = (await json('start p.yaml --no-cache')).data;
  expect(full.spent_usd).toBeCloseTo(billedUsd(), 6);

  expect(race).toMatchObject({ status: 'complete', selected: { prompt: 'p1', model: SONNET } });
  expect(full.selected).toEqual(race.selected);
  expect(full.spent_usd / race.spent_usd).toBeGreaterThanOrEqual(4);
  const winner = ({ candidates }) => candidates.find(({ prompt, model }) => prompt === 'p1' && model === SONNET);
  expect(winner(race)).toMatchObject({ cases: 1000, pass_rate: winner(full).pass_rate });
  expect(race.early_stop.estimated_saved_usd / (full.spent_usd - race.spent_usd)).toBeCloseTo(1, 0.5);
}, 300_000);

test('a stopped candidate shows why and after how many cases, and no rate', async () => {
  const { api, json, run, query } = await threeModels(200, {}, { repeats: 2 });
  const { code, data } = await json(RACE);

  expect(code).toBe(0);
  expect(MODELS.map((model) => callsTo(api, model))).toEqual([40, 400, 40]);
  const noRate = { standing: 'stopped', skipped: 360, pass_rate: null, ci_low: null, cost_per_success_usd: null };
  expect(data.candidates).toMatchObject([
    { ...noRate, mean_score: null, graders: [], early_stop: { cause: 'failures', after_cases: 20 } },
    { standing: 'meets', passed: 400, cases: 200 },
    { ...noRate, early_stop: { cause: 'cost', after_cases: 20, rival: { model: SONNET } } },
  ]);
  expect(await query('SELECT status, count(*) AS n FROM results WHERE output IS NULL GROUP BY ALL')).toEqual([
    { status: 'skipped', n: 720 },
  ]);
  const report = (await run('report')).stdout.replace(/\s+/g, ' ');
  expect(report).toContain('#1 Stopped after 20 cases: it is very unlikely to reach the bar.');
  expect(report).toContain('Stopping early skipped 720 results, which would have cost about $0.3600.');
});

test('a race in which everyone is stopped misses the gate', async () => {
  const { api, json } = await threeModels(100, { reply: () => 'no' });
  const { code, data } = await json(RACE);
  expect({ code, calls: api.bills.length }).toEqual({ code: 1, calls: 60 });
  expect(data).toMatchObject({ status: 'complete', gate: 'missed', selected: null });
});

test('after kill -9 a race goes on from the store alone, and those that were stopped stay stopped', async () => {
  const { api, folder, launch, run, json, query } = await threeModels(300, { latencyMs: 20 });
  const { child, ended } = launch(`${RACE} --concurrency 4`);
  await until(() => callsTo(api, SONNET) >= 120, 'the middle of the race');
  child.kill('SIGKILL');
  await ended;
  expect((await json('report')).data.candidates[0]).toMatchObject({ standing: 'stopped', pass_rate: null });
  await run('down');
  for (const ending of ['', '-wal', '-shm']) rmSync(join(folder, `.evalpipe/temporal.db${ending}`), { force: true });
  rmSync(join(folder, 'p.yaml'));

  const { code, data } = await json('resume --concurrency 50');
  expect({ code, winner: data.selected.model }).toEqual({ code: 0, winner: SONNET });
  expect(standings(data)).toEqual(['stopped', 'meets', 'stopped']);
  expect([callsTo(api, HAIKU), callsTo(api, OPUS)]).toEqual([20, 20]);
  expect(boughtTwice(api)).toBeLessThanOrEqual(4);
  const sql = 'SELECT count(*) AS n, count(DISTINCT (case_id, model)) AS results FROM results';
  expect(await query(sql)).toEqual([{ n: 900, results: 900 }]);
});

test('a race holds its budget, names no winner until it ends, and goes on with a higher one', async () => {
  const { api, json } = await threeModels(200);
  const short = await json(`${RACE} --budget 0.06`);
  expect(short.code).toBe(3);
  expect(short.data).toMatchObject({ stop: { cause: 'budget' }, selected: null });
  expect(billOf(api)).toBeLessThanOrEqual(0.06);
  expect(billOf(api)).toBeGreaterThan(0.05);

  const { data } = await json('resume --budget 1');
  expect(data).toMatchObject({ status: 'complete', selected: { model: SONNET }, calls: 240 });
  expect(data.spent_usd).toBeCloseTo(billOf(api), 9);
});

test('a candidate is not stopped for errors, and wins once resume has mended them', async () => {
  const { api, json } = await threeModels(60, {
    reply: () => ({ reply: 'ok', usage: USAGE }),
    fault: ({ model }, text) => (model === HAIKU && questionIn(text) % 2 ? { status: 400 } : undefined),
  });
  const first = await json(RACE);
  expect(first.code).toBe(3);
  expect(standings(first.data)).toEqual(['open', 'meets', 'stopped']);

  api.options.fault = undefined;
  const before = api.bills.length;
  const { code, data } = await json('resume');
  expect({ code, winner: data.selected.model }).toEqual({ code: 0, winner: HAIKU });
  expect(api.bills.length - before).toBe(30);
});

test('start and check refuse --early-stop where it cannot work, before anything is paid for', async () => {
  const { api, run, write } = await threeModels(5);
  write({
    'no-bar.yaml': pipelineOf(5),
    'promptfooconfig.yaml': {
      prompts: ['{{q}}'],
      providers: [`anthropic:messages:${HAIKU}`],
      tests: [{ vars: { q: 'a' } }],
    },
  });
  for (const [args, message] of [
    ['start p.yaml --batch', '--batch buys everything at once'],
    ['start no-bar.yaml', 'needs a bar'],
    ['start p.yaml --smoke', 'in a smoke run every candidate'],
    ['check promptfooconfig.yaml', 'in a promptfoo config every candidate'],
  ]) {
    expect(await run(`${args} --early-stop`)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
  expect(await run('check p.yaml --early-stop')).toMatchObject({ code: 0 });
  expect(api.bills).toEqual([]);
});
