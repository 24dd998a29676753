import { expect, test } from 'vitest';
import { pipelineOf, project, questionIn, simulator, until } from '../support/cli.ts';
import { workerWith } from '../support/in-process.ts';
import { boughtTwice, expectEachResultOnce, judgedPipeline, passingReply } from '../support/ledger.ts';

// A generation costs $0.00105 and a verdict $0.0042, so 200 cases cost $1.05.
const usage = { input_tokens: 50, output_tokens: 200 };
const reply = (request) => ({ reply: passingReply(request).reply ?? 'ok', usage });

test.for([
  ['live', ''],
  ['in batches', ' --batch'],
])('a budget is never passed, is mostly used, and can be raised: %s', async ([, flag]) => {
  const api = await simulator({ reply, latencyMs: 5, batchMs: 0 });
  const work = project({ 'p.yaml': judgedPipeline(200) }, api.env);
  const { code, data, stderr } = await work.json(`start p.yaml --budget 0.4${flag}`);
  expect(code).toBe(3);
  expect(data.stop.cause).toBe('budget');
  expect(stderr).toContain('--budget');
  if (flag) expect(stderr).toContain('The budget splits this batch');
  expect(api.model.billedUsd).toBeLessThanOrEqual(0.4);
  expect(api.model.billedUsd).toBeGreaterThan(0.36);

  expect((await work.run('resume --budget 50')).code).toBe(0);
  expect(boughtTwice(api)).toBe(0);
  await expectEachResultOnce(work, 200);
});

test('a budget that covers a run, though not its every max_tokens, takes a few rounds of batches', async () => {
  const api = await simulator({ reply, batchMs: 0 });
  const { start } = workerWith({ 'p.yaml': judgedPipeline(200) }, api.env);
  // It costs $0.525. At $0.18 for a judge's max_tokens, it would take over twenty rounds.
  const { summary } = await start({ batch: true, budgetUsd: 2 });
  expect(summary.candidates).toMatchObject([{ passed: 200 }]);
  expect(api.batches.all.length).toBeLessThanOrEqual(8);
  expect(boughtTwice(api)).toBe(0);
});

test('such a budget keeps many live calls in flight', async () => {
  const api = await simulator({ reply: () => ({ reply: 'ok', usage }), latencyMs: 100 });
  const { json } = project({ 'p.yaml': pipelineOf(400, { generate: { models: ['claude-opus-5-6'] } }) }, api.env);
  expect((await json('start p.yaml --budget 3')).data.candidates).toMatchObject([{ passed: 400 }]);
  // No more than eight of them could hold their whole max_tokens.
  expect(api.messages.counts.mostInFlight).toBeGreaterThan(16);
});

test.for([
  ['live', false],
  ['in batches', true],
])('a reply that outgrows a trimmed max_tokens is bought whole, and only then graded: %s', async ([, batch]) => {
  const long = `${'word '.repeat(5000)}ok`;
  const api = await simulator({ reply: (_, text) => (questionIn(text) === 19 ? long : 'ok'), batchMs: 0 });
  const { start } = workerWith({ 'p.yaml': pipelineOf(20, { grade: [{ type: 'regex', value: 'ok$' }] }) }, api.env);
  const { summary } = await start({ batch, budgetUsd: batch ? 0.1 : 0.17 });
  expect(summary.candidates).toMatchObject([{ passed: 20 }]);
  const asked = api.bills.filter(({ text }) => questionIn(text) === 19).map(({ request }) => request.max_tokens);
  expect([asked[0], asked.at(-1)]).toEqual([1024, 16_000]);
  expect(summary.spent_usd).toBeCloseTo(api.model.billedUsd, 9);
});

test('short replies at low effort do not trim those of the same model at high effort', async () => {
  const long = `${'word '.repeat(2000)}ok`;
  const api = await simulator({ reply: ({ output_config }) => (output_config.effort === 'low' ? 'ok' : long) });
  const models = ['low', 'high'].map((effort) => ({ id: 'claude-sonnet-5-6', label: effort, effort }));
  const pipeline = pipelineOf(1, { generate: { models, repeats: 12 }, grade: [{ type: 'regex', value: 'ok$' }] });
  const { summary } = await workerWith({ 'p.yaml': pipeline }, api.env).start({ budgetUsd: 0.6 });
  expect(summary.candidates).toMatchObject([{ passed: 12 }, { passed: 12 }]);
  expect(api.bills).toHaveLength(24);
});

test.for([
  ['live', false],
  ['in batches', true],
])('a reply that the last of a budget cut off is not bought again with still less room: %s', async ([, batch]) => {
  const api = await simulator({ reply: () => 'word '.repeat(12_000), batchMs: 0 });
  const { start, resume } = workerWith({ 'p.yaml': pipelineOf(1) }, api.env);
  const { run } = await start({ batch, budgetUsd: batch ? 0.03 : 0.06 });
  expect((await resume(run)).summary.stop).toMatchObject({ cause: 'budget' });
  expect(api.bills).toHaveLength(1);
});

test('a document that a prompt names by its URL is reserved for', async () => {
  const api = await simulator({ reply: () => ({ reply: 'ok', usage: { input_tokens: 40_000, output_tokens: 1 } }) });
  const content = [
    { type: 'document', source: { type: 'url', url: 'http://127.0.0.1/report.pdf' } },
    { type: 'text', text: '{{question}}' },
  ];
  const generate = { max_tokens: 100, prompts: { ask: [{ role: 'user', content }] } };
  await workerWith({ 'p.yaml': pipelineOf(20, { generate }) }, api.env).start({ budgetUsd: 0.2 });
  expect(api.model.billedUsd).toBeLessThanOrEqual(0.2);
  expect(api.model.billedUsd).toBeGreaterThan(0.1);
});

test('a budget with room to spare sends every request as written', async () => {
  const api = await simulator({ reply });
  await workerWith({ 'p.yaml': pipelineOf(40) }, api.env).start({ budgetUsd: 50 });
  expect(new Set(api.bills.map(({ request }) => request.max_tokens))).toEqual(new Set([16_000]));
});

test('what a crash left reserved counts against the cap, and is reported as possibly billed', async () => {
  const api = await simulator({ reply, latencyMs: 30 });
  const work = project({ 'p.yaml': pipelineOf(300, { generate: { max_tokens: 200 } }) }, api.env);
  const { child, ended } = work.launch('start p.yaml --budget 0.2');
  api.options.fault = () => void (api.bills.length === 60 && child.kill('SIGKILL'));
  await ended;
  api.options.fault = undefined;
  await until(() => api.messages.counts.inFlight === 0);

  const { code, data } = await work.json('resume');
  expect(code).toBe(3);
  expect(data.possibly_billed_usd).toBeGreaterThan(0);
  expect(api.model.billedUsd).toBeGreaterThan(data.spent_usd);
  expect(api.model.billedUsd).toBeLessThanOrEqual(data.spent_usd + data.possibly_billed_usd);
  expect(data.spent_usd + data.possibly_billed_usd).toBeLessThanOrEqual(0.2);
});

test('a budget is refused for a model with no price', async () => {
  const { run } = project({ 'p.yaml': pipelineOf(1, { generate: { models: ['claude-new'] } }) });
  expect(await run('start p.yaml --simulate --budget 1')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('prices'),
  });
});

test("a hook's own calls are billed to its result, reused and budgeted, and it never sees the key", async () => {
  const api = await simulator({ reply });
  const hook = `export default async function (output, { vars }) {
    const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY } = process.env;
    const body = { model: 'claude-opus-5-6', max_tokens: 200, messages: [{ role: 'user', content: vars.question + output }] };
    const response = await fetch(ANTHROPIC_BASE_URL + '/v1/messages', {
      method: 'POST', headers: { 'x-api-key': ANTHROPIC_API_KEY }, body: JSON.stringify(body),
    });
    return (await response.json()).content.length > 0 && !JSON.stringify(process.env).includes('sk-dummy');
  }`;
  const files = {
    'p.yaml': pipelineOf(10, { grade: [{ type: 'javascript', value: 'file://judge.mjs' }] }),
    'judge.mjs': hook,
  };
  const work = project(files, api.env);
  expect((await work.json('start p.yaml --budget 0.04')).data).toMatchObject({
    stop: { cause: 'budget' },
    candidates: [{ errors: 0 }],
  });
  expect(api.model.billedUsd).toBeLessThanOrEqual(0.04);

  // The run has its own copy of the hook.
  work.write({ 'judge.mjs': 'export default () => false' });
  await work.run('resume --budget 5');
  await expectEachResultOnce(work, 10);
  expect(await work.query('SELECT DISTINCT judge_cost_usd FROM results')).toEqual([{ judge_cost_usd: 0.0042 }]);
  work.write(files);
  expect((await work.json('start p.yaml')).data).toMatchObject({ calls: 0, reused_calls: 20 });
});
