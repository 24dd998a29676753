import { expect, test } from 'vitest';
import { pipelineOf, project, questionIn, simulator, until } from '../support/cli.ts';
import { workerWith } from '../support/in-process.ts';
import { boughtTwice, expectEachResultOnce, judgedPipeline, passingReply } from '../support/ledger.ts';

const sizesOf = ({ batches }) => batches.all.map(({ items }) => items.length);

test('generation and judging each go in one batch at half price, whatever the ids, less what is stored', async () => {
  const api = await simulator({ reply: passingReply });
  const cases = Array.from({ length: 60 }, (_, at) => ({ id: `é/${'long: '.repeat(20)}${at}`, question: `q${at}` }));
  const { json } = project({ 'p.yaml': judgedPipeline(0, { dataset: { cases } }) }, api.env);
  await json('start p.yaml --limit 10');
  const liveUsd = api.model.billedUsd;

  const { data: batched } = await json('start p.yaml --batch');
  expect(sizesOf(api)).toEqual([50, 50]);
  expect(api.messages.counts.requests).toBe(20);
  expect(batched.spent_usd).toBeCloseTo(api.model.billedUsd - liveUsd, 10);

  // Every reply in a table has one price basis, wherever it came from.
  const { data: live } = await json('start p.yaml');
  expect([batched.tier, live.tier, live.calls]).toEqual(['batch', 'standard', 0]);
  expect(batched.candidates[0].cost_usd).toBeCloseTo(live.candidates[0].cost_usd / 2, 10);
});

test('expired and overloaded requests are sent again, a bad one is an error, and a cut download loses nothing', async () => {
  const faults = ['expired', { status: 529 }, { status: 400 }];
  let downloads = 0;
  const api = await simulator({
    reply: () => 'ok',
    batchItemFault: (_, text) => api.batches.all.length === 1 && faults[questionIn(text)],
    batchFault: (action) => (action === 'results' && downloads++ === 0 ? 'cut' : undefined),
  });
  const { data } = await project({ 'p.yaml': pipelineOf(6) }, api.env).json('start p.yaml --batch');
  expect(sizesOf(api)).toEqual([6, 2]);
  expect(data).toMatchObject({ calls: 5, candidates: [{ passed: 5, errors: 1 }] });
});

test('cancelling cancels the batch and collects what was paid for, even after its command has died', async () => {
  const api = await simulator({ reply: () => 'ok', batchMs: 3_600_000 });
  const work = project({ 'p.yaml': pipelineOf(20) }, api.env);
  for (const [at, signal] of ['SIGINT', 'SIGKILL'].entries()) {
    const { child, ended, output } = work.launch(at === 0 ? 'start p.yaml --batch' : 'resume');
    await until(() => api.batches.all.length > at && output.stderr.includes('http'));
    await until(async () => (await work.json('status')).data.status === 'running');
    child.kill(signal);
    await ended;
    await work.run('cancel');
    expect(api.batches.all[at].wasCancelled).toBe(true);
    expect((await work.json('report')).data.calls).toBe(api.bills.length);
  }
  api.options.batchMs = 0;
  await work.run('resume');
  expect(sizesOf(api)).toEqual([20, 10, 5]);
  expect(boughtTwice(api)).toBe(0);
  await expectEachResultOnce(work, 20);
});

test('cancelling also reaches the batch of a run that gave up in an outage', async () => {
  const down = { status: 500, headers: { 'retry-after-ms': '1' } };
  const api = await simulator({ batchMs: 3_600_000, batchFault: (action) => (action === 'create' ? undefined : down) });
  const work = project({ 'p.yaml': pipelineOf(4) }, { ...api.env, EVALPIPE_OUTAGE_SECONDS: '0' });
  expect((await work.json('start p.yaml --batch')).data.stop.cause).toBe('outage');
  api.options.batchFault = undefined;
  await work.run('cancel');
  expect(api.batches.all.map(({ wasCancelled }) => wasCancelled)).toEqual([true]);
});

test('a command that sleeps through its batch loses nothing', async () => {
  const api = await simulator({ reply: () => 'ok', batchMs: 3_600_000 });
  const work = project({ 'p.yaml': pipelineOf(5) }, api.env);
  const { child, ended } = work.launch('start p.yaml --batch');
  await until(() => api.batches.all.length === 1);
  child.kill('SIGSTOP');
  api.options.batchMs = 0;
  // Longer than an activity's heartbeat timeout.
  setTimeout(() => child.kill('SIGCONT'), 17_000);
  expect((await ended).code).toBe(0);
  expect(sizesOf(api)).toEqual([5]);
  await expectEachResultOnce(work, 5);
});

test.for([
  ['live', '', 1.8],
  ['in batches', ' --batch', 2.5],
])('judges that read long articles share them through the prompt cache: %s', async ([, flag, saving]) => {
  const api = await simulator({
    latencyMs: 20,
    reply: ({ output_config, model }, text) => (output_config?.format ? undefined : `${model} ${text.slice(0, 600)}`),
  });
  const cases = Array.from({ length: 12 }, (_, at) => ({ article: `Article ${at} has more to say. `.repeat(890) }));
  const prompts = { a: 'Summarize: {{article}}', b: 'Shorten: {{article}}', c: 'Explain: {{article}}' };
  const pipeline = pipelineOf(0, {
    dataset: { cases },
    generate: { prompts, models: ['claude-haiku-5-5', 'claude-sonnet-5-6'] },
    grade: [{ type: 'judge', threshold: 4, criteria: { accuracy: 'Faithful to the article.' } }],
  });
  const { data } = await project({ 'p.yaml': pipeline }, api.env).json(`start p.yaml${flag}`);

  const prices = { 'claude-haiku-5-5': 0.1, 'claude-sonnet-5-6': 2, 'claude-opus-5-6': 4 };
  const plainUsd = api.bills.reduce((sum, { request, usage }) => {
    const input = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
    return sum + ((input + usage.output_tokens * 5) * prices[request.model]) / 1e6;
  }, 0);
  expect(api.bills).toHaveLength(144);
  expect(data.spent_usd).toBeCloseTo(api.model.billedUsd, 9);
  expect(plainUsd / data.spent_usd).toBeGreaterThan(saving);
});

test.for([
  ['a generation that several shards share', { generate: { prompts: { ask: 'Say ok.' } } }, /haiku/, null],
  ['generations that a budget holds back', {}, /haiku/, 0.5],
  ['verdicts that a budget holds back', {}, /opus/, 0.5],
])('one resume tries every error again: %s', async ([, more, failing, budgetUsd]) => {
  const batchItemFault = ({ model }) => (failing.test(model) ? { status: 400 } : undefined);
  const api = await simulator({ reply: passingReply, batchMs: 0, batchItemFault });
  const { start, resume } = workerWith({ 'p.yaml': judgedPipeline(45, more) }, api.env);
  const { run, summary } = await start({ batch: true });
  expect(summary.candidates).toMatchObject([{ errors: 45 }]);

  api.options.batchItemFault = undefined;
  expect((await resume(run, { budgetUsd })).summary.candidates).toMatchObject([{ passed: 45, errors: 0 }]);
  expect(boughtTwice(api)).toBe(0);
});

test('an output that a transform makes different each time is judged live, not in batch after batch', async () => {
  const api = await simulator({ reply: passingReply, batchMs: 0 });
  api.options.batchFault = () => (api.batches.all.length > 5 ? { status: 401 } : undefined);
  const pipeline = judgedPipeline(3, { generate: { transform: "output + ' in ' + performance.now() + ' ms'" } });
  const { summary } = await workerWith({ 'p.yaml': pipeline }, api.env).start({ batch: true });
  expect(sizesOf(api)).toEqual([3, 3]);
  expect(summary.candidates).toMatchObject([{ passed: 3 }]);
  expect(summary.spent_usd).toBeCloseTo(api.model.billedUsd, 9);
});

test('every judge of a result goes in batches, as does a second try at a verdict', async () => {
  let asked = 0;
  const reply = (request, text) => (text.includes('Is kind.') && ++asked === 1 ? 'Hm.' : passingReply(request));
  const api = await simulator({ reply, batchMs: 0 });
  const grade = ['Is right.', 'Is kind.'].map((value) => ({ type: 'llm-rubric', value }));
  const { summary } = await workerWith({ 'p.yaml': pipelineOf(1, { grade }) }, api.env).start({ batch: true });
  expect(summary.candidates).toMatchObject([{ passed: 1 }]);
  expect([sizesOf(api), api.messages.counts.requests]).toEqual([[1, 2, 1], 0]);
});
