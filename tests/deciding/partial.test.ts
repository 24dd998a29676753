import { expect, test } from 'vitest';
import { compare } from '../../lib/analysis/compare.ts';
import { findFailures } from '../../lib/analysis/failures.ts';
import { saveStop } from '../../lib/race/stops.ts';
import { keys } from '../../lib/store/layout.ts';
import { pipelineOf, questionIn, simulator } from '../support/cli.ts';
import { workerWith } from '../support/in-process.ts';

const JUDGE = 'claude-opus-5-6';
const MARKER = { type: 'judge', model: JUDGE, scale: [1, 5], criteria: { sense: 'It is sensible.' } };
const MARK = { reply: { explanation: '', cannot_tell: false, marks: { sense: 4 } } };
const GENERATE = { prompts: { first: 'First <{{question}}>', second: 'Second <{{question}}>' } };

const compareBoth = async (store, run) =>
  (await compare(store, { run, candidate: { prompt: 'first' } }, { run, candidate: { prompt: 'second' } }))
    .comparisons[0];

/** Sixty cases whose last shard is not in. Both prompts fail every fifth case. */
async function unfinished(settings = {}) {
  const api = await simulator({ reply: (_, text) => (questionIn(text) % 5 ? 'ok' : 'no') });
  const pipeline = pipelineOf(60, { generate: GENERATE, select: { min_pass_rate: 0.99 } });
  const { store, start } = workerWith({ 'p.yaml': pipeline }, api.env);
  const { run, query } = await start(settings);
  const shard = run.shards - 1;
  const missing = await query(`SELECT DISTINCT case_id FROM results WHERE shard = ${shard}`);
  for (const { key } of await store.files(keys.table(run.id, 'results')))
    if (Number.parseInt(key.split('/').at(-1), 10) === shard) await store.remove(key);
  return { store, run, missing: missing.map(({ case_id }) => case_id) };
}

test('cases that neither side has reached are unresolved, and mending does not settle the bar without them', async () => {
  const { store, run, missing } = await unfinished();
  const { unresolved, shared } = await compareBoth(store, run);
  expect([unresolved.toSorted(), shared]).toEqual([missing.toSorted(), 60 - missing.length]);
  expect((await findFailures(store, run)).groups[0].if_mended).toMatchObject({ pass_rate: 1, meets_bar: null });
});

test('a candidate that was stopped has no rate anywhere, even before its race has ended', async () => {
  const { store, run, missing } = await unfinished({ earlyStop: true });
  await saveStop(store, run.id, 0, { cause: 'failures', certain: true, after_cases: 40, rival: null });

  expect(await compareBoth(store, run)).toMatchObject({
    a: { stopped_early: true, pass_rate: null },
    difference: null,
  });
  const { candidates, groups } = await findFailures(store, run, { candidate: { prompt: 'first' } });
  expect(candidates).toMatchObject([{ pass_rate: null, skipped: missing.length }]);
  expect(groups).toMatchObject([{ if_mended: null }]);
});

test('a case that is meant for one prompt alone leaves a finished comparison resolved', async () => {
  const { store, start } = workerWith({
    'promptfooconfig.yaml': {
      prompts: ['first', 'second'].map((label) => ({ label, raw: `${label} {{q}}` })),
      providers: ['echo'],
      defaultTest: { assert: [{ type: 'contains', value: 'a' }] },
      tests: [{ vars: { q: 'a' } }, { vars: { q: 'aa' }, prompts: ['first'] }],
    },
  });
  expect(await compareBoth(store, (await start()).run)).toMatchObject({ shared: 1, unresolved: [] });
});

test('a judge that only gives marks is measured by them, though it fails an empty reply', async () => {
  const api = await simulator({
    reply({ model }, text) {
      if (model === JUDGE) return MARK;
      return questionIn(text) < (text.includes('First') ? 1 : 2) ? { content: [], stop_reason: 'refusal' } : 'ok';
    },
  });
  const { store, start } = workerWith({ 'p.yaml': pipelineOf(4, { generate: GENERATE, grade: [MARKER] }) }, api.env);
  const { run, summary } = await start();
  expect(summary.candidates.map(({ graders }) => graders[0])).toMatchObject([
    { pass_rate: null, mean_score: 3.25 },
    { pass_rate: null, mean_score: 2.5 },
  ]);
  expect((await compareBoth(store, run)).graders[0]).toMatchObject({ measure: 'score', a: 3.25, b: 2.5, broken: 1 });
});

test('cases that only get a mark move neither the cost of a success nor its interval', async () => {
  const api = await simulator({
    reply({ model }, text) {
      if (model === JUDGE) return MARK;
      const usage = { input_tokens: 100 * (questionIn(text) + 1) ** 2, output_tokens: 0 };
      return { reply: questionIn(text) === 0 ? 'no' : 'ok', usage };
    },
  });
  const figuresWith = async (marked) => {
    const cases = Array.from({ length: 5 + marked }, (_, at) => ({
      question: `q${at}`,
      __expected: at < 5 ? 'ok' : '',
    }));
    const { start } = workerWith({ 'p.yaml': pipelineOf(0, { dataset: { cases }, grade: [MARKER] }) }, api.env);
    const [candidate] = (await start()).summary.candidates;
    expect(candidate).toMatchObject({ passed: 4, ungraded: marked });
    return ['', '_low', '_high'].map((end) => candidate[`cost_per_success${end}_usd`]);
  };
  expect(await figuresWith(3)).toEqual(await figuresWith(0));
});
