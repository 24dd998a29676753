import { expect, test } from 'vitest';
import { findFailures } from '../../lib/analysis/failures.ts';
import { techniqueFor } from '../../lib/analysis/techniques.ts';
import { readPlan } from '../../lib/store/runs.ts';
import { failuresTable } from '../../lib/terminal/failures-table.ts';
import { screenOf } from '../../lib/terminal/screen.ts';
import { pipelineOf, project, questionIn, simulator } from '../support/cli.ts';
import { workerWith } from '../support/in-process.ts';
import { expectFitsTerminal, given, unwrapped } from './support.ts';

test('flaky cases, cut-off replies, refusals and errors are kept apart from wrong answers', async () => {
  let asked = 0;
  const replies = {
    0: () => 'no',
    1: () => `\u001b[2J${'漢'.repeat(300)}`,
    2: () => (asked++ === 0 ? 'no' : 'ok'),
    3: () => ({ reply: 'o', stop_reason: 'max_tokens' }),
    4: () => ({ content: [], stop_reason: 'refusal' }),
  };
  const api = await simulator({
    reply: (_, text) => replies[questionIn(text)]?.() ?? 'ok',
    fault: (_, text) => (questionIn(text) === 5 ? { status: 400, message: 'No such luck' } : undefined),
  });
  const pipeline = pipelineOf(10, { generate: { repeats: 2 }, select: { min_pass_rate: 0.7 } });
  const { run, json } = project({ 'p.yaml': pipeline }, api.env);
  await run('start p.yaml');

  const { data } = await json('failures');
  expect(data.groups).toMatchObject([
    {
      cause: 'grader',
      grader: 'equals',
      failures: 5,
      cases: 3,
      out_of: 18,
      if_mended: { pass_rate: 14 / 18, meets_bar: true },
    },
    { cause: 'cut_off', failures: 2, technique: { name: 'more-room' }, if_mended: { meets_bar: false } },
    { cause: 'refused', failures: 2, technique: { name: 'give-context' } },
  ]);
  expect(data.groups[0].examples[0]).toMatchObject({
    case_id: 'c0',
    input: { question: 'q0' },
    output: 'no',
    expected: 'ok',
  });
  expect(data.flaky).toMatchObject([{ case_id: 'c2', passed: 1, failed: 1 }]);
  expect(data.errors).toEqual([{ reason: expect.stringContaining('No such luck'), errors: 2, case_id: 'c5' }]);

  const { stdout } = await run('failures');
  expectFitsTerminal(stdout);
  expect(unwrapped(stdout)).toMatch(/1 flaky case.*c2 \(1\/2\).*2 errors, not counted as failures/);

  const [comparison] = (await json('compare latest latest')).data.comparisons;
  expect(comparison).toMatchObject({ test: 'sign-flip', p_value: 1, unresolved: ['c5'] });
});

test('mending a group is worth only the failures that have no second cause', async () => {
  const outputs = ['a b', 'a b', 'b', 'b', '-', 'a'];
  const grade = [
    { type: 'contains', name: 'has-a', value: 'a' },
    { type: 'contains', name: 'has-b', value: 'b' },
    { type: 'contains', name: 'unweighted', value: 'c', weight: 0 },
  ];
  const { run, json } = project({
    'p.yaml': given(
      outputs.map((output, at) => ({ id: `c${at}`, output })),
      { grade },
    ),
    'clean.yaml': given([{ output: 'ok' }], { select: { min_pass_rate: 1 } }),
  });
  await run('start p.yaml');
  expect((await json('failures --examples 1')).data.groups).toMatchObject([
    {
      grader: 'has-a',
      failures: 3,
      mendable: 2,
      if_mended: { pass_rate: 4 / 6, cost_per_success_usd: null },
      examples: [{ case_id: 'c2' }],
    },
    { grader: 'has-b', failures: 2, mendable: 1, if_mended: { pass_rate: 3 / 6 } },
  ]);
  expect((await run('failures --groups 1')).stdout).toContain('1 smaller group not shown');

  expect((await run('start clean.yaml')).stderr).not.toContain('evalpipe failures');
  expect((await run('failures')).stdout).toContain('Nothing failed.');
});

test.each([
  ['allow-unknown', { type: 'equals' }, { expected: 'null' }],
  ['quote-first', { type: 'equals' }, { expected: 'Payments', input: { report: 'The payments team owns the work.' } }],
  ['checking-pass', { type: 'equals' }, { expected: '42', input: { question: 'What is 6 times 7?', answer: '42' } }],
  ['state-the-format', { type: 'equals' }, { reason: 'The output is not JSON, so it has no "risk"' }],
  ['state-the-format', { type: 'word-count' }, {}],
  ['no-outside-knowledge', { judged: true }, { reason: 'The date is not in the article.' }],
  ['tie-to-document', { judged: true }, { reason: 'Two claims are unsupported.' }],
  ['tie-to-document', { judged: true, weakest: 'accuracy' }, {}],
  ['state-the-standard', { judged: true, weakest: 'tone' }, {}],
])('%s is suggested for %j and %j', (name, grader, example) => {
  const examples = [{ input: {}, output: 'x', expected: null, reason: '', ...example }];
  expect(techniqueFor({ cause: 'grader', type: null, judged: false, weakest: null, ...grader, examples }).name).toBe(
    name,
  );
});

test('a cause that spans kinds of case is valued as a whole too', async () => {
  const cases = Array.from({ length: 12 }, (_, at) => ({
    id: `c${at}`,
    kind: `k${at % 3}`,
    output: at < 3 ? 'no' : 'ok',
  }));
  const { store, start } = workerWith({
    'p.yaml': given(cases, { aggregate: { group_by: ['kind'] }, select: { min_pass_rate: 0.9 } }),
  });
  const { run } = await start();
  const table = failuresTable(await findFailures(store, run), await readPlan(store, run.id), 5, screenOf(undefined));
  expect(unwrapped(table)).toContain(
    'would reach 83.3%, still under the 90% bar. With equals mended in every kind of case, it would reach 100% and meet the 90% bar.',
  );
});
