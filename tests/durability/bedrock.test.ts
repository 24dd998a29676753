import { expect, test } from 'vitest';
import { KEY, project, simulator } from '../support/cli.ts';
import { workerWith } from '../support/in-process.ts';
import { JUDGE, judgedPipeline, passingReply } from '../support/ledger.ts';

const MODEL = 'bedrock:us.anthropic.claude-sonnet-5-6';
const pipeline = judgedPipeline(3, { generate: { models: [MODEL] } });
const usage = { input_tokens: 1000, output_tokens: 100 };

test.for([
  ['a bearer token', { AWS_BEARER_TOKEN_BEDROCK: KEY }, 1000],
  ['signed requests, streamed', { AWS_ACCESS_KEY_ID: 'dummy', AWS_SECRET_ACCESS_KEY: 'dummy' }, 60_000],
])('Bedrock generates and judges at its own prices, with %s', async ([, credentials, max_tokens]) => {
  const api = await simulator({
    apiKey: undefined,
    reply: (request) => ({ reply: passingReply(request).reply ?? 'ok', usage }),
  });
  const env = { ...credentials, ANTHROPIC_BEDROCK_BASE_URL: api.url, AWS_EC2_METADATA_DISABLED: 'true' };
  const { json } = project({ 'p.yaml': { ...pipeline, generate: { ...pipeline.generate, max_tokens } } }, env);
  const { data } = await json(`start p.yaml --judge bedrock:global.anthropic.${JUDGE}`);
  expect(data.candidates[0]).toMatchObject({ passed: 3, cost_usd: 0.0099, judge_cost_usd: 0.018 });
  expect(api.bills[0].request).toMatchObject({ model: MODEL, anthropic_version: expect.any(String) });
});

test('--batch is refused on Bedrock, for a candidate or a judge, with the reason', async () => {
  const { run } = project({ 'p.yaml': pipeline });
  for (const flags of ['', ` --models claude-haiku-5-5 --judge ${MODEL}`]) {
    const { code, stderr } = await run(`start p.yaml --simulate --batch${flags}`);
    expect(code).toBe(2);
    expect(stderr).toMatch(/Bedrock.*Batches|Batches.*Bedrock/);
  }
});

async function onBedrock(generate) {
  const api = await simulator({ reply: passingReply });
  const env = { AWS_BEARER_TOKEN_BEDROCK: KEY, ANTHROPIC_BEDROCK_BASE_URL: api.url };
  const { results } = await workerWith({ 'p.yaml': judgedPipeline(1, { generate }) }, env).start();
  return { results, requests: api.bills.map(({ request }) => request) };
}

test.for([
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'bedrock-2023-05-31', 'us'],
  ['global.anthropic.claude-opus-4-6-v1', 'bedrock-2023-05-31', 'global'],
  ['eu.anthropic.claude-opus-4-7', '2026-10-21', 'eu'],
])('%s is sent version %s, and is judged on Bedrock in %s, with no Claude API key', async ([id, version, area]) => {
  const { results, requests } = await onBedrock({ models: [`bedrock:${id}`] });
  expect(results).toMatchObject([{ status: 'pass' }]);
  expect(requests).toMatchObject([
    { anthropic_version: version },
    { anthropic_version: '2026-10-21', model: `bedrock:${area}.anthropic.${JUDGE}` },
  ]);
});

test('a top-level cache mark, which Bedrock refuses, goes on the last block, and betas go in the body', async () => {
  const cache_control = { type: 'ephemeral' };
  const { requests } = await onBedrock({ models: [MODEL], cache_control, betas: ['one'] });
  expect(requests[0]).toMatchObject({ anthropic_beta: ['one'], messages: [{ content: [{ cache_control }] }] });
  expect(requests[0]).not.toHaveProperty('cache_control');
});
