import { expect, test } from 'vitest';
import { pipelineOf, project, questionIn, simulator } from '../support/cli.ts';

const [HAIKU, SONNET, OPUS] = ['claude-haiku-4-5', 'claude-sonnet-5', 'claude-opus-5'];

test('the cheapest per success at the bar wins, and a rerun is free and prints the same table', async () => {
  const tokens = { [HAIKU]: [510, 50], [SONNET]: [684, 60], [OPUS]: [629, 60] };
  const api = await simulator({
    reply({ model }, text) {
      const [input, output] = tokens[model];
      const extra = model === OPUS && questionIn(text) === 0 ? 10 : 0;
      const reply = model === HAIKU && questionIn(text) < 8 ? 'no' : 'ok';
      return { reply, usage: { input_tokens: input + extra, output_tokens: output } };
    },
  });
  const pipeline = pipelineOf(50, { generate: { models: [HAIKU, SONNET, OPUS] }, select: { min_pass_rate: 0.9 } });
  const { run, json, query } = project({ 'p.yaml': pipeline }, api.env);

  const first = await run('start p.yaml');
  expect(first.code).toBe(0);
  expect(first.stdout).toMatch(/claude-haiku-4-5 +42\/50 +84% +71–92% +\$0\.0380 +\$0\.0009\n/);
  expect(first.stdout).toMatch(/2\* +ask +claude-sonnet-5 +50\/50 +100% +92–100% +\$0\.0984 +\$0\.0020\n/);
  expect(first.stdout).toMatch(/claude-opus-5 +50\/50 +100% +92–100% +\$0\.2323 +\$0\.0046\n/);
  expect(first.stdout).toContain('ask on claude-sonnet-5 wins');
  expect(first.stdout).toContain('#1 84% is under the bar, though the sample does not prove it.');
  expect(first.stdout).toContain('#3 Meets the bar, but costs 2.4 times as much a success.');
  expect(Math.max(...first.stdout.split('\n').map((line) => line.length))).toBeLessThanOrEqual(80);
  expect(first.stderr).toMatch(/http:\/\/127\.0\.0\.1:\d+\/namespaces\/default\/workflows\//);

  const [{ total }] = await query('SELECT sum(cost_usd) AS total FROM calls');
  expect(total).toBeCloseTo(0.038 + 0.0984 + 0.2323, 10);
  expect(total).toBeCloseTo(api.model.billedUsd, 10);

  const second = await run('start p.yaml');
  const table = ({ stdout }) => stdout.split('\n\n').slice(1, -1);
  expect(api.bills).toHaveLength(150);
  expect(table(second)).toEqual(table(first));
  expect(second.stdout).toContain('Spent $0 on 0 calls. Reused stored replies for 150 calls.');

  const { data } = await json('report');
  expect(data).toMatchObject({ status: 'complete', simulated: false, spent_usd: 0, confirmed: true });
  expect(data.selected).toEqual({ prompt: 'ask', model: SONNET });
  expect(data.candidates[0]).toMatchObject({ passed: 42, failed: 8, errors: 0, pass_rate: 0.84, cost_usd: 0.038 });
  expect(data.candidates[0].ci_low).toBeCloseTo(0.714858, 6);
});

test('nine of ten meets a bar of 0.88 or 0.9 and misses 0.91, and changing the bar buys nothing', async () => {
  const api = await simulator({ reply: (_, text) => (questionIn(text) === 0 ? 'no' : 'ok') });
  const { run } = project({ 'p.yaml': pipelineOf(10, { select: { min_pass_rate: 0.88 } }) }, api.env);
  expect((await run('start p.yaml')).code).toBe(0);
  expect((await run('start p.yaml --min-pass-rate 0.9')).code).toBe(0);
  expect((await run('start p.yaml --min-pass-rate 91%')).code).toBe(1);
  expect(api.bills).toHaveLength(10);
});

test('the case is the unit of an interval, and each repeat is a call of its own', async () => {
  const api = await simulator({ reply: (_, text) => (questionIn(text) < 5 ? 'no' : 'ok') });
  const { json } = project({ 'p.yaml': pipelineOf(10, { generate: { repeats: 5 } }) }, api.env);
  const [candidate] = (await json('start p.yaml')).data.candidates;
  expect(api.bills).toHaveLength(50);
  expect(candidate).toMatchObject({ passed: 25, failed: 25, cases: 10 });
  expect(candidate.ci_low).toBeCloseTo(0.236593, 5);
});

test('kinds of case are measured apart, and an unknown price is null and never wins on cost', async () => {
  const api = await simulator({
    knowsEveryModel: true,
    reply: (_, text) => (text.includes('hard') ? 'no' : 'ok'),
  });
  const cases = ['easy', 'easy', 'easy', 'hard'].map((kind, at) => ({ kind, question: `${kind} ${at}` }));
  const pipeline = pipelineOf(0, {
    dataset: { cases },
    generate: { models: ['claude-new', OPUS] },
    aggregate: { group_by: ['kind'] },
    select: { min_pass_rate: 0.7 },
  });
  const { data } = await project({ 'p.yaml': pipeline }, api.env).json('start p.yaml');
  expect(data.candidates[0]).toMatchObject({ cost_usd: null, cost_per_success_usd: null, standing: 'meets' });
  expect(data.candidates[1].groups).toMatchObject([
    { column: 'kind', value: 'easy', passed: 3, pass_rate: 1 },
    { column: 'kind', value: 'hard', failed: 1, pass_rate: 0 },
  ]);
  expect(data).toMatchObject({ selected: { model: OPUS }, unpriced_calls: 4 });
});

test('a case with no grader is shown, and never makes a gate green', async () => {
  const pipeline = pipelineOf(3, { grade: [], select: { min_pass_rate: 0.5 } });
  const { json, query } = project({ 'p.yaml': pipeline });
  const { code, data } = await json('start p.yaml --simulate');
  expect(code).toBe(1);
  expect(data.candidates[0]).toMatchObject({ ungraded: 3, pass_rate: null });
  expect(await query('SELECT count(output) AS outputs FROM results')).toEqual([{ outputs: 3 }]);
});
