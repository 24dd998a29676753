import { expect, test } from 'vitest';
import { KEY, project, simulator } from '../support/cli.ts';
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
