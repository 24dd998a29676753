import { expect, test } from 'vitest';
import { costOfMessage, promptTokens, tokensOf } from '../../lib/claude/cost.ts';

const MILLION = { input_tokens: 1e6, output_tokens: 1e6 };
const cached = { input_tokens: 10, output_tokens: 0, cache_read_input_tokens: 1000, cache_creation_input_tokens: 100 };
const cost = (model, usage, { tier = 'standard', prices = {}, ...message } = {}) =>
  costOfMessage({ content: [{ type: 'text' }], usage, ...message }, { model, tier, prices });

test.for([
  ['input and output', cost('claude-opus-5-6', MILLION), 24],
  ['a dated id', cost('claude-haiku-4-5-20251001', MILLION), 6],
  ['each cache class at its own rate', cost('claude-opus-5-6', cached), (40 + 200 + 500) / 1e6],
  [
    'one-hour writes',
    cost('claude-opus-5-6', { ...cached, cache_creation: { ephemeral_1h_input_tokens: 60 } }),
    (240 + 200 + 480) / 1e6,
  ],
  [
    'thinking, once',
    cost('claude-sonnet-5-6', { input_tokens: 0, output_tokens: 900, output_tokens_details: { thinking_tokens: 800 } }),
    0.009,
  ],
  ['a batch', cost('claude-opus-5-6', MILLION, { tier: 'batch' }), 12],
  ['fast, in the US', cost('claude-opus-5-5', { ...MILLION, speed: 'fast', inference_geo: 'us' }), 52.8],
  ['Haiku at its threshold', cost('claude-haiku-5-5', { input_tokens: 100_000, output_tokens: 1e6 }), 0.51],
  [
    'Haiku past it, cached tokens counted',
    cost('claude-haiku-5-5', { input_tokens: 100_000, cache_read_input_tokens: 20, output_tokens: 1e6 }),
    2.550001,
  ],
  ['Bedrock, global', cost('bedrock:global.anthropic.claude-sonnet-5-6', MILLION), 12],
  ['Bedrock, regional', cost('bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0', MILLION), 6.6],
  ['web searches', cost('claude-opus-5-6', { ...MILLION, server_tool_use: { web_search_requests: 3 } }), 24.03],
  ['a refusal before any output', cost('claude-opus-5-6', MILLION, { content: [], stop_reason: 'refusal' }), 0],
  [
    'one that is billed anyway',
    cost('claude-opus-5-6', MILLION, { content: [], stop_reason: 'refusal', stop_details: { category: 'bio' } }),
    24,
  ],
  [
    "the pipeline's own price",
    cost('claude-opus-5-6', MILLION, { prices: { 'claude-opus-5-6': { input: 1, output: 2 } } }),
    3,
  ],
])('prices %s', ([, actual, expected]) => {
  expect(actual).toBeCloseTo(expected, 9);
});

test('an unknown price or usage is null, never 0', () => {
  expect(cost('claude-new', MILLION)).toBeNull();
  expect(cost('claude-opus-5-6', undefined)).toBeNull();
});

test('cached tokens are counted once', () => {
  expect(promptTokens(tokensOf(cached))).toBe(1110);
});
