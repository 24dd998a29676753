import { expect, test } from 'vitest';
import { pipelineOf, project, questionIn, simulator } from '../support/cli.ts';
import { expectFitsTerminal, given, unwrapped } from './support.ts';

test('306 cases right on both sides, 209 and 152 on one only and 652 on neither give p = 0.00315', async () => {
  const outcomes = [
    [306, 'ok', 'ok'],
    [209, 'ok', 'no'],
    [152, 'no', 'ok'],
    [652, 'no', 'no'],
  ].flatMap(([cases, a, b]) => Array(cases).fill({ a, b }));
  const pipeline = given(
    outcomes.map((outcome, at) => ({ id: `c${at}`, ...outcome })),
    { generate: { prompts: { first: '{{a}}', second: '{{b}}' }, models: ['echo'] } },
  );
  const { run, json } = project({ 'p.yaml': pipeline });
  await json('start p.yaml --simulate');

  const { data, code } = await json('compare first second');
  const [{ fixed, broken, p_value, difference, shared, verdict }] = data.comparisons;
  expect([code, shared, fixed.length, broken.length, verdict]).toEqual([0, 1319, 152, 209, 'worse']);
  expect(p_value).toBeCloseTo(0.00315, 5);
  expect(difference).toBeCloseTo(-57 / 1319, 10);

  const gated = await run('compare 1 2 --fail-on regression');
  expect(gated.code).toBe(1);
  expect(unwrapped(gated.stdout)).toContain('B is 4.3 points worse, which is more than noise (p = 0.00315).');
  expectFitsTerminal(gated.stdout);
  expect((await run('compare second@echo first@echo --fail-on regression')).code).toBe(0);

  const unknown = await run('compare first third');
  expect(unknown.code).toBe(2);
  expect(unknown.stderr).toContain('2  second@echo');
  expect((await run('compare previous latest')).stderr).toContain('no previous one');
});

test('cases are matched by id whatever their order, and simulated runs are never compared with real ones', async () => {
  const cases = (outputs) => Object.entries(outputs).map(([id, output]) => ({ id, output }));
  const { run, json } = project({
    'a.yaml': given(cases({ steady: 'ok', mended: 'no', harmed: 'ok', dropped: 'ok', poor: 'no' })),
    'b.yaml': given(cases({ added: 'ok', poor: 'no', harmed: 'no', mended: 'ok', steady: 'ok' })),
  });
  const a = (await json('start a.yaml')).data.run_id;
  const b = (await json('start b.yaml')).data.run_id;

  expect((await json(`compare ${a} ${b}`)).data.comparisons).toMatchObject([
    {
      fixed: ['mended'],
      broken: ['harmed'],
      new: ['added'],
      gone: ['dropped'],
      unresolved: [],
      shared: 4,
      difference: 0,
      p_value: 1,
      cost_change: null,
    },
  ]);
  expect((await run('compare previous latest --fail-on regression')).code).toBe(0);
  expect((await run('compare previous latest --fail-on broken')).code).toBe(1);

  await json('start b.yaml --simulate');
  const mixed = await run(`compare ${a} latest`);
  expect([mixed.code, mixed.stdout]).toEqual([2, '']);
  expect(mixed.stderr).toContain('is simulated');
});

test('a fix that breaks another field is a regression, though the pass rate does not move', async () => {
  const cases = Array.from({ length: 10 }, (_, at) => ({ id: `c${at}`, old: '{"x":0,"y":1}', fresh: '{"x":1,"y":0}' }));
  const { run, json } = project({
    'p.yaml': given(cases, {
      generate: { prompts: { old: '{{old}}', fresh: '{{fresh}}' }, models: ['echo'] },
      grade: ['x', 'y'].map((field) => ({ type: 'equals', field, value: 1 })),
    }),
  });
  await json('start p.yaml');
  const [comparison] = (await json('compare old fresh')).data.comparisons;
  expect(comparison).toMatchObject({
    difference: 0,
    regressed: true,
    prompt_diff: '@@ -1,1 +1,1 @@\n-{{old}}\n+{{fresh}}',
  });
  expect(comparison.graders).toMatchObject([
    { grader: 'x', a: 0, b: 1, fixed: 10, broken: 0 },
    { grader: 'y', a: 1, b: 0, fixed: 0, broken: 10 },
  ]);
  const { code, stdout } = await run('compare old fresh --fail-on regression');
  expect(code).toBe(1);
  expect(unwrapped(stdout)).toContain('y got worse by more than noise');
});

test('five identical repeats of ten cases are ten cases of evidence, not fifty', async () => {
  const cases = Array.from({ length: 10 }, (_, at) => ({ id: `c${at}`, half: at < 5 ? 'ok' : 'no', all: 'ok' }));
  const generate = { prompts: { half: '{{half}}', all: '{{all}}' }, models: ['echo'], repeats: 5 };
  const { json } = project({ 'p.yaml': given(cases, { generate }) });

  const [half] = (await json('start p.yaml')).data.candidates;
  expect(half).toMatchObject({ passed: 25, failed: 25, cases: 10 });
  expect((half.score_ci_high - half.mean_score) / 2.262157).toBeCloseTo(0.167, 3);
  expect(half.ci_low).toBeCloseTo(0.2366, 4);
  expect((await json('compare half all')).data.comparisons).toMatchObject([
    { shared: 10, p_value: 0.0625, verdict: 'noise' },
  ]);
});

test('failed calls leave a comparison incomplete, not regressed, and batch prices are not set against standard ones', async () => {
  let isDown = false;
  const api = await simulator({
    reply: () => 'ok',
    fault: (_, text) => (isDown && questionIn(text) < 3 ? { status: 400 } : undefined),
    batchMs: 0,
  });
  const { run, json } = project({ 'p.yaml': pipelineOf(10) }, api.env);
  await json('start p.yaml');
  isDown = true;
  await json('start p.yaml --no-cache');

  const { code, data } = await json('compare previous latest --fail-on broken');
  expect(code).toBe(3);
  expect(data.comparisons).toMatchObject([
    { broken: [], unresolved: ['c0', 'c1', 'c2'], shared: 7, regressed: false, cost_change: 0 },
  ]);

  await json('start p.yaml --batch');
  expect(unwrapped((await run('compare previous latest')).stdout)).toContain('their costs are not compared');
});
