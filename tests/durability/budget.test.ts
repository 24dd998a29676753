import { expect, test } from 'vitest';
import { pipelineOf, project, simulator, until } from '../support/cli.ts';
import { boughtTwice, expectEachResultOnce, judgedPipeline, passingReply } from '../support/ledger.ts';

// A generation costs $0.00105 and a verdict $0.0042, so 200 cases cost $1.05.
const usage = { input_tokens: 50, output_tokens: 200 };
const reply = (request) => ({ reply: passingReply(request).reply ?? 'ok', usage });

test.for([
  ['live', ''],
  ['in batches', ' --batch'],
])('a budget is never passed, is mostly used, and can be raised: %s', async ([, flag]) => {
  const api = await simulator({ reply, latencyMs: 5 });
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
