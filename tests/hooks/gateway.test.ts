import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { Interruption } from '../../lib/errors.ts';
import { HookPool } from '../../lib/hooks/pool.ts';
import { setEnv } from '../support/env.ts';
import { poolWith, resultOf, run } from './support.ts';

// In this folder inline code finds the real SDKs.
const pool = new HookPool({ folder: import.meta.dirname });
afterAll(() => pool.close());

const REQUEST = "{ model: 'claude-haiku-4-5', max_tokens: 9, messages: [{ role: 'user', content: output }] }";
const withSdk = (code) => `const client = new (require('@anthropic-ai/sdk'))(); const request = ${REQUEST};\n${code}`;
const CREATE = withSdk('(await client.messages.create(request)).content[0].text');
const PYTHON_CREATE = `py:import os, urllib.request as http
body = json.dumps({'model': 'm', 'max_tokens': 9, 'messages': [{'role': 'user', 'content': output}]}).encode()
headers = {'authorization': 'Bearer ' + os.environ['ANTHROPIC_API_KEY']}
json.load(http.urlopen(http.Request(os.environ['ANTHROPIC_BASE_URL'] + '/v1/messages', body, headers)))['content'][0]['text']`;

function payer(text = 'yes', waitMs = 0) {
  const questions = [];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    type: 'message',
    role: 'assistant',
    content: [{ type: 'text', text }],
    stop_reason: 'end_turn',
    usage,
  };
  return { questions, ask: (question) => sleep(waitMs, { message }).finally(() => questions.push(question)) };
}

test('each call is billed to the job that made it', async () => {
  const payers = ['a', 'b', 'c', 'd'].map((name) => ({ name, ...payer(name, 200) }));
  const jobs = payers.map(({ name, ask }) => resultOf(pool, PYTHON_CREATE, { ask, args: [name, {}] }));
  expect(await Promise.all(jobs)).toEqual(['a', 'b', 'c', 'd']);
  for (const { name, questions } of payers)
    expect(questions).toMatchObject([{ request: { messages: [{ content: name }] } }]);
});

test('votes are told apart, streamed or not, and sampling parameters are dropped', async () => {
  const { ask, questions } = payer();
  const code = withSdk(`await client.messages.create(request, { body: { ...request, temperature: 0 } });
    await client.messages.stream(request).finalText()`);
  expect(await resultOf(pool, code, { ask })).toBe('yes');
  const request = { model: 'claude-haiku-4-5', max_tokens: 9, messages: [{ role: 'user', content: 'seven swans' }] };
  expect(questions).toEqual([0, 1].map((occurrence) => ({ request, occurrence })));
});

test('a request that the SDK sends again after its own timeout asks for the same reply', async () => {
  const occurrences = [];
  const ask = (question) => payer('yes', occurrences.push(question.occurrence) === 1 ? 1000 : 0).ask(question);
  await resultOf(pool, withSdk('await client.messages.create(request, { timeout: 500 })'), { ask });
  expect(occurrences.length).toBeGreaterThan(1);
  expect(new Set(occurrences)).toEqual(new Set([0]));
});

test('a failed call is not repeated, and is an error even if the hook hides it', async () => {
  let asked = 0;
  const ask = async () => ({ failure: { status: 529, type: 'overloaded_error', message: `Overloaded ${++asked}` } });
  const outcome = await run(pool, withSdk('client.messages.create(request).catch(() => false)'), { ask });
  expect(outcome).toMatchObject({ status: 'crashed', message: expect.stringContaining('Overloaded 1') });
});

test('a call that nothing pays for is refused with the reason', async () => {
  expect((await run(pool, CREATE)).message).toMatch(/Only graders, transforms and applications may call Claude/);
});

test('an interrupted call ends the job with no outcome', async () => {
  const ask = () => Promise.reject(new Interruption('The budget is spent.'));
  await expect(run(pool, CREATE, { ask })).rejects.toThrow('The budget is spent.');
});

test.each([
  ["client.withOptions({ apiKey: 'other' }).messages.create(request)", /401.*ANTHROPIC_API_KEY/],
  ['client.models.list()', /404.*not GET \/v1\/models/],
  ["client.messages.create({ ...request, messages: 'hello' })", /400.*at messages/s],
])('%s is refused unpaid', async (code, message) => {
  const { ask, questions } = payer();
  expect((await run(pool, withSdk(`await ${code}`), { ask })).message).toMatch(message);
  expect(questions).toEqual([]);
});

test("a hook's Bedrock client goes the same way", async () => {
  const { ask, questions } = payer();
  const code = `const { AnthropicBedrock } = require('@anthropic-ai/bedrock-sdk');
    const baseURL = process.env.ANTHROPIC_BEDROCK_BASE_URL ?? 'http://127.0.0.1:1';
    for (const keys of [{}, { apiKey: null, awsAccessKey: 'dummy', awsSecretKey: 'dummy', awsRegion: 'eu-west-3' }]) {
      await new AnthropicBedrock({ baseURL, ...keys }).messages.create({ ...${REQUEST}, model: 'eu.anthropic.x-v1:0' });
    }`;
  await resultOf(pool, code, { ask });
  const request = { model: 'bedrock:eu.anthropic.x-v1:0' };
  expect(questions).toMatchObject([{ request }, { request, region: 'eu-west-3' }]);
});

test('waiting for Claude does not count against the time limit', async () => {
  setEnv({ EVALPIPE_HOOK_SECONDS: '3' });
  expect(await resultOf(poolWith(), PYTHON_CREATE, payer('late', 3200))).toBe('late');
});

test('a hook never sees the real key, under any name', async () => {
  setEnv({
    ANTHROPIC_API_KEY: 'dummy-real-1',
    ANTHROPIC_AUTH_TOKEN: 'dummy-real-2',
    COPY: 'dummy-real-1',
    MINE: 'kept',
  });
  const env = await resultOf(poolWith(), '({ ...process.env })');
  expect(Object.keys(env).filter((name) => env[name].includes('dummy-real'))).toEqual([]);
  expect(env.MINE).toBe('kept');
});
