import { expect, onTestFinished, test, vi } from 'vitest';
import { Stopwatch } from '../../lib/run/stopwatch.ts';
import { pipelineOf, questionIn, simulator } from '../support/cli.ts';
import { workerWith } from '../support/in-process.ts';
import { judgedPipeline, passingReply } from '../support/ledger.ts';

const ROUTES = [
  ['live', false],
  ['in batches', true],
];
const SEARCH = { type: 'web_search_20250305', name: 'web_search', max_uses: 3 };
const usage = { input_tokens: 1000, output_tokens: 100 };
const paused = {
  content: [
    { type: 'text', text: 'o' },
    { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'q' } },
  ],
  stop_reason: 'pause_turn',
  usage,
};

test.for(ROUTES)('a paused turn is continued, and costs all of its calls: %s', async ([, batch]) => {
  const api = await simulator({ reply: ({ messages }) => (messages.length === 1 ? paused : { reply: 'k', usage }) });
  const pipeline = pipelineOf(1, { generate: { models: ['claude-sonnet-5-6'], tools: [SEARCH] } });
  const { start } = workerWith({ 'p.yaml': pipeline }, api.env);
  const finished = [{ output: 'ok', status: 'pass', stop_reason: 'end_turn', cost_usd: batch ? 0.003 : 0.006 }];
  expect((await start({ batch })).results).toMatchObject(finished);
  expect((await start({ batch })).results).toMatchObject(finished);
  expect(api.bills).toHaveLength(2);
});

test('a turn that never ends is an error, and no wrong answer', async () => {
  const api = await simulator({ reply: () => paused });
  const { start } = workerWith({ 'p.yaml': pipelineOf(1, { generate: { tools: [SEARCH] } }) }, api.env);
  expect((await start()).results).toMatchObject([{ status: 'error', reason: expect.stringContaining('paused') }]);
  expect(api.bills).toHaveLength(6);
});

test('a reply that the API says broke its schema fails, however right it looks', async () => {
  const api = await simulator({ reply: () => ({ reply: 'ok', stop_reason: 'schema_enforcement_failed' }) });
  const { results } = await workerWith({ 'p.yaml': pipelineOf(1) }, api.env).start();
  expect(results).toMatchObject([{ status: 'fail', reason: expect.stringContaining('schema') }]);
});

test('a Unicode line separator in a reply does not break a batch', async () => {
  const api = await simulator({ reply: () => 'a\u2028b\u2029c' });
  const { results } = await workerWith({ 'p.yaml': pipelineOf(1) }, api.env).start({ batch: true });
  expect(results).toMatchObject([{ output: 'a\u2028b\u2029c' }]);
});

test("a hook's judge that was refused or broke its schema is asked again by the next run", async () => {
  const hook = `export default async function (output, { vars }) {
    const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY } = process.env;
    const format = { type: 'json_schema', schema: { type: 'boolean' } };
    const messages = [{ role: 'user', content: vars.question }];
    const body = JSON.stringify({ model: 'claude-opus-5-6', max_tokens: 200, messages, output_config: { format } });
    const headers = { 'x-api-key': ANTHROPIC_API_KEY };
    const reply = await (await fetch(ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', headers, body })).json();
    return reply.stop_reason === 'end_turn' || null;
  }`;
  const stops = ['refusal', 'schema_enforcement_failed', 'max_tokens', 'end_turn'];
  const api = await simulator({
    reply: ({ output_config }, text) => (output_config ? { stop_reason: stops[questionIn(text)] } : 'ok'),
  });
  const grade = [{ type: 'javascript', value: 'file://judge.mjs' }];
  const { start } = workerWith({ 'p.yaml': pipelineOf(4, { grade }), 'judge.mjs': hook }, api.env);
  expect((await start()).summary.candidates).toMatchObject([{ passed: 1, errors: 3 }]);
  stops.fill('end_turn');
  expect((await start()).summary).toMatchObject({ calls: 3, candidates: [{ passed: 4 }] });
});

test('a retry-after of hours stops the run and says how long, instead of waiting unseen', async () => {
  const api = await simulator({ fault: () => ({ status: 429, headers: { 'retry-after': '7200' } }) });
  const { summary } = await workerWith({ 'p.yaml': pipelineOf(3) }, api.env).start();
  expect(summary).toMatchObject({
    stop: { message: expect.stringContaining('120 min') },
    candidates: [{ pending: 3 }],
  });
}, 10_000);

test('a budget holds money back for what server tools read and charge', async () => {
  const searched = { input_tokens: 60_000, output_tokens: 100, server_tool_use: { web_search_requests: 3 } };
  const api = await simulator({ reply: () => ({ reply: 'ok', usage: searched }), latencyMs: 20 });
  const pipeline = pipelineOf(20, { generate: { tools: [SEARCH], max_tokens: 500 } });
  const { summary } = await workerWith({ 'p.yaml': pipeline }, api.env).start({ budgetUsd: 1 });
  expect(summary.stop.cause).toBe('budget');
  expect(api.model.billedUsd).toBeLessThanOrEqual(1);
  expect(api.model.billedUsd).toBeGreaterThan(0.7);
});

test.for(ROUTES)('each model is sent its own betas, and keeps its own replies: %s', async ([, batch]) => {
  const api = await simulator({ reply: ({ betas }) => betas?.join() ?? 'none' });
  const id = 'anthropic:claude-haiku-4-5';
  const providers = [
    { id, label: 'a' },
    { id, label: 'b', config: { beta: ['one', 'two'] } },
    { id, label: 'c', config: { headers: { 'Anthropic-Beta': 'three, four' } } },
  ];
  const { start } = workerWith({ 'promptfooconfig.yaml': { prompts: ['Hi'], providers } }, api.env);
  const { results, warnings } = await start({ batch });
  expect(results.map(({ output }) => output)).toEqual(['none', 'one,two', 'three,four']);
  expect(warnings).toEqual([]);
});

test('fast mode is refused in a batch before anything is sent', async () => {
  const providers = [{ id: 'anthropic:claude-opus-5-6', config: { extra_body: { speed: 'fast' } } }];
  const { start } = workerWith({ 'promptfooconfig.yaml': { prompts: ['Hi'], providers } });
  await expect(start({ batch: true, simulated: true })).rejects.toThrow(/fast mode/);
});

test('a prompt function may write each model its own prompt', async () => {
  const api = await simulator({ reply: (_request, text) => text });
  const generate = { prompts: { ask: 'file://p.mjs' }, models: ['claude-haiku-4-5', 'claude-sonnet-5-6'] };
  const files = {
    'p.yaml': pipelineOf(1, { generate, grade: [{ type: 'javascript', value: 'output === context.prompt' }] }),
    'p.mjs': 'export default ({ provider }) => "For " + provider.id',
  };
  expect((await workerWith(files, api.env).start()).results).toMatchObject([
    { output: 'For claude-haiku-4-5', status: 'pass' },
    { output: 'For claude-sonnet-5-6', status: 'pass' },
  ]);
});

test('a judge newer than the price table draws a warning, is simulated, and has no cost, new or reused', async () => {
  const { start } = workerWith({ 'p.yaml': judgedPipeline(2) });
  for (const calls of [4, 0]) {
    const { summary, warnings } = await start({ simulated: true, overrides: { judge: 'claude-opus-9' } });
    expect(warnings).toEqual([expect.stringContaining('claude-opus-9 is not a model that evalpipe knows')]);
    expect(summary).toMatchObject({ status: 'complete', calls, candidates: [{ errors: 0, judge_cost_usd: null }] });
  }
});

test.for([
  [true, 20],
  [false, 40],
])('two runs at once in one worker, with reuse %s, buy %i replies', async ([reuse, bought]) => {
  const api = await simulator({ reply: passingReply, latencyMs: 20 });
  const { start } = workerWith({ 'p.yaml': judgedPipeline(10) }, api.env);
  const runs = await Promise.all([start({ reuse }), start({ reuse })]);
  expect(runs.map(({ summary }) => summary.candidates[0].passed)).toEqual([10, 10]);
  expect([api.bills.length, runs[0].summary.calls + runs[1].summary.calls]).toEqual([bought, bought]);
});

test('half a surrogate pair in a case or a reply harms no table', async () => {
  const api = await simulator({ reply: () => 'cut \ud83d' });
  const dataset = { file: 'cases.jsonl' };
  const files = {
    'p.yaml': pipelineOf(0, { dataset, aggregate: { group_by: ['question'] } }),
    'cases.jsonl': '{"question": "cut \\ud83d"}\n',
  };
  const { summary } = await workerWith(files, api.env).start();
  expect(summary.candidates[0].groups).toMatchObject([{ value: 'cut \ufffd', failed: 1 }]);
});

test('a reply is reused for fourteen days and no longer', async () => {
  const api = await simulator();
  const { start } = workerWith({ 'p.yaml': pipelineOf(1) }, api.env);
  const boughtAt = Date.now();
  onTestFinished(() => void vi.useRealTimers());
  const calls = [];
  for (const days of [0, 13.9, 14.1]) {
    vi.useFakeTimers({ toFake: ['Date'], now: boughtAt + days * 86_400_000 });
    calls.push((await start()).summary.calls);
  }
  expect(calls).toEqual([1, 0, 1]);
});

test('a batched reply is reused live at standard prices, unless a grader needs its latency', async () => {
  const api = await simulator({ reply: () => ({ reply: 'ok', usage }) });
  const { start, write } = workerWith({ 'p.yaml': pipelineOf(1) }, api.env);
  await start({ batch: true });
  expect((await start()).results).toMatchObject([{ cached: true, cost_usd: 0.0015, latency_ms: null }]);
  write({ 'p.yaml': pipelineOf(1, { grade: [{ type: 'latency', threshold: 60_000 }] }) });
  expect((await start()).results).toMatchObject([{ cached: false, status: 'pass' }]);
});

test("after a lost answer, someone else's batch of the same size is not taken for the run's", async () => {
  const api = await simulator({ reply: () => 'ok' });
  const theirs = { custom_id: 'theirs', params: {} };
  api.options.batchFault = (action) => action === 'create' && 'cut';
  const list = api.batches.list.bind(api.batches);
  api.batches.list = (...args) => {
    api.batches.all.push({ id: 'msgbatch_theirs', createdAt: Date.now(), items: [theirs], wasCancelled: false });
    list(...args);
  };
  const { results } = await workerWith({ 'p.yaml': pipelineOf(1) }, api.env).start({ batch: true });
  expect(results).toMatchObject([{ status: 'pass' }]);
  expect(api.batches.all).toHaveLength(2);
});

test('a budget reserves no more for a large PDF than a context window holds', async () => {
  const api = await simulator({ reply: () => 'ok' });
  const pipeline = pipelineOf(0, { dataset: { cases: [{ question: 'file://scan.pdf' }] } });
  const { start } = workerWith({ 'p.yaml': pipeline, 'scan.pdf': `%PDF-1.7\n${'x'.repeat(3_000_000)}` }, api.env);
  expect((await start({ budgetUsd: 2 })).results).toMatchObject([{ status: 'pass' }]);
});

test("an application's own cost is put on the batch table's basis, like its rivals'", async () => {
  const files = {
    'p.yaml': pipelineOf(1, { generate: { models: ['file://app.mjs'] } }),
    'app.mjs': 'export default () => ({ output: "ok", cost: 0.01 })',
  };
  expect((await workerWith(files).start({ batch: true })).results).toMatchObject([{ cost_usd: 0.005 }]);
});

const applicationThat = (does) => `const ask = (content) => fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', {
    method: 'POST',
    headers: { 'x-api-key': process.env.ANTHROPIC_API_KEY },
    body: JSON.stringify({ model: 'claude-haiku-4-5', max_tokens: 16000, messages: [{ role: 'user', content }] }),
  }).then((response) => response.json());
  export default async (prompt) => { ${does}; return 'ok'; }`;

test("an application's latency has its own work in it as well as its calls, new or reused", async () => {
  const api = await simulator({ latencyMs: 200 });
  const files = {
    'p.yaml': pipelineOf(1, { generate: { models: ['file://app.mjs'] }, grade: [{ type: 'latency', threshold: 450 }] }),
    'app.mjs': applicationThat('await new Promise((done) => setTimeout(done, 300)); await ask(prompt)'),
  };
  const { start } = workerWith(files, api.env);
  for (const cached of [false, true]) expect((await start()).results).toMatchObject([{ status: 'fail', cached }]);
});

test("calls side by side count once in an application's latency, and time in evalpipe's queues not at all", () => {
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['performance'] });
  const stopwatch = new Stopwatch();
  for (const latencies of [[300, 500, 400], [200]]) {
    const ends = latencies.map(() => stopwatch.startWait());
    vi.advanceTimersByTime(5000);
    for (const [at, end] of ends.entries()) end(latencies[at]);
  }
  expect(stopwatch.latencyMs(10_050)).toBe(750);
});

test('an application whose latency is graded is not given a batched reply', async () => {
  const api = await simulator({ batchMs: 0 });
  const files = { 'p.yaml': pipelineOf(1), 'app.mjs': applicationThat('await ask(prompt)') };
  const { start, write } = workerWith(files, api.env);
  await start({ batch: true });
  const grade = [{ type: 'latency', threshold: 60_000 }];
  write({ 'p.yaml': pipelineOf(1, { generate: { models: ['file://app.mjs'] }, grade }) });
  expect((await start()).results).toMatchObject([{ cached: false, status: 'pass' }]);
});
