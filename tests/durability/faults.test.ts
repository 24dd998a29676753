import { expect, test } from 'vitest';
import { serveOnLoopback } from '../../lib/http.ts';
import { pipelineOf, project, questionIn, simulator, until } from '../support/cli.ts';
import { expectEachResultOnce, JUDGE, judgedPipeline, passingReply } from '../support/ledger.ts';
import { seeded } from '../support/random.ts';

test.for([
  ['whole replies', 1000],
  ['streamed replies', 60_000],
])(
  "with a fifth of all calls failing under a rate limit, the results equal a clean run's: %s",
  async ([, max_tokens]) => {
    const random = seeded(7);
    const faults = [
      { status: 429, headers: { 'retry-after-ms': '50' } },
      { status: 500 },
      { status: 529 },
      'drop',
      'cut',
    ];
    const api = await simulator({ limits: { requests: 3000, burstSeconds: 1 } });
    const { run, query } = project({ 'p.yaml': judgedPipeline(80, { generate: { max_tokens } }) }, api.env);
    await run('start p.yaml');
    api.options.fault = () => faults[Math.floor(random() * 25)];
    expect((await run('start p.yaml --no-cache')).code).toBe(0);

    expect(api.messages.counts.requests).toBeGreaterThan(160 + 180);
    const sql = 'SELECT count(*) AS runs FROM results GROUP BY case_id, output, status, score, cost_usd';
    expect(await query(sql)).toEqual(Array(80).fill({ runs: 2 }));
  },
);

test('a 429 is waited out for as long as it asks, and is never a wrong answer', async () => {
  const arrivals = [];
  const fault = () => arrivals.push(performance.now()) === 1 && { status: 429, headers: { 'retry-after': '2' } };
  const api = await simulator({ reply: () => 'ok', fault });
  const work = project({ 'p.yaml': pipelineOf(1) }, api.env);
  await work.run('start p.yaml');
  expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(1990);
  await expectEachResultOnce(work, 1);
});

test("a call that fails while others succeed is that result's error, which resume tries again", async () => {
  const failing = { status: 500, headers: { 'retry-after-ms': '1' } };
  const fault = ({ model }, text) =>
    model === JUDGE ? questionIn(text) < 3 && failing : questionIn(text) === 3 && { status: 400 };
  const api = await simulator({ reply: passingReply, fault });
  const work = project({ 'p.yaml': judgedPipeline(10, { select: { min_pass_rate: 0.9 } }) }, api.env);
  const { code, data, stderr } = await work.json('start p.yaml');
  expect(code).toBe(3);
  expect(data).toMatchObject({
    status: 'incomplete',
    gate: 'undecided',
    candidates: [{ passed: 6, failed: 0, errors: 4 }],
  });
  expect(stderr).toMatch(/3 errors: .*500/);

  api.options.fault = undefined;
  expect((await work.run('resume')).code).toBe(0);
  expect(api.bills).toHaveLength(20);
  await expectEachResultOnce(work, 10);
});

test('an outage is waited out, visibly, and ends the run once it has lasted the stated time', async () => {
  const api = await simulator({
    reply: () => 'ok',
    fault: () => ({ status: 529, headers: { 'retry-after-ms': '1' } }),
  });
  const work = project({ 'p.yaml': pipelineOf(5) }, api.env);
  const [short, patient] = [
    work.json('start p.yaml', { EVALPIPE_OUTAGE_SECONDS: '1' }),
    project({ 'p.yaml': pipelineOf(5) }, api.env).launch('start p.yaml'),
  ];
  expect(await short).toMatchObject({
    code: 3,
    data: { stop: { cause: 'outage' }, candidates: [{ errors: 0, pending: 5 }] },
  });

  await until(() => /Retrying a stage.*until 300 s have passed/.test(patient.output.stderr), 'word of the outage');
  api.options.fault = undefined;
  expect((await patient.ended).code).toBe(0);
});

test.for([
  ['a refused key', { status: 401 }, /Check the API key/],
  ['no credit', { status: 400, message: 'Your credit balance is too low.' }, /credit balance/],
  [
    'a spend cap',
    { status: 429, message: 'Limit reached.', errorCode: 'enforced_spend_limit_reached' },
    /Limit reached/,
  ],
  ['an unknown model', { status: 404 }, /Check the model id/],
])('%s stops the run within a few calls, says why, and leaves it resumable', async ([, refusal, advice]) => {
  const api = await simulator({ reply: () => 'ok', fault: () => refusal });
  const work = project({ 'p.yaml': pipelineOf(200) }, api.env);
  const { code, data } = await work.json('start p.yaml');
  expect(code).toBe(3);
  expect(data.stop.message).toMatch(advice);
  expect(api.messages.counts.requests).toBeLessThan(20);

  api.options.fault = undefined;
  expect((await work.json('resume')).data.candidates[0].passed).toBe(200);
});

test('neither a redirect nor a results_url takes the key to another origin', async () => {
  let visits = 0;
  const elsewhere = await serveOnLoopback(async (_, response) => void response.end(String(++visits)));
  const redirect = { status: 307, headers: { location: `${elsewhere.url}/v1/messages` } };
  const api = await simulator({ reply: () => 'ok', fault: () => redirect, resultsOrigin: elsewhere.url });
  const work = project({ 'p.yaml': pipelineOf(3) }, { ...api.env, EVALPIPE_OUTAGE_SECONDS: '0' });
  expect((await work.json('start p.yaml')).data.stop.message).toContain('Redirects are not followed');
  expect((await work.json('start p.yaml --batch')).data.candidates[0].passed).toBe(3);
  await elsewhere.close();
  expect(visits).toBe(0);
});
