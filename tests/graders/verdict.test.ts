import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Interruption } from '../../lib/errors.ts';
import { grade } from './support.ts';

const passes = { type: 'contains', value: 'a' };
const fails = { type: 'contains', value: 'z' };
const throws = { type: 'javascript', value: 'nope.x' };

test('a real fail outranks an error, unless the case has a threshold', async () => {
  expect((await grade('a', [fails, throws])).status).toBe('fail');
  expect(await grade('a', [passes, throws])).toMatchObject({ status: 'error', score: null });
  expect((await grade('a', [fails, throws], { threshold: 0.9 })).status).toBe('error');
  expect((await grade('a', [passes, { ...throws, weight: 0 }])).status).toBe('pass');
});

test('a result that nothing can fail is ungraded', async () => {
  expect(await grade('a', [])).toEqual({ status: 'ungraded', score: null, reason: null, grades: [] });
  expect((await grade('a', { ...fails, weight: 0 }, { threshold: 0 })).status).toBe('ungraded');
});

test.each(['max_tokens', 'refusal'])(
  'an empty reply that stopped with %s fails, whatever would pass it',
  async (stopReason) => {
    const graders = [
      { ...fails, type: 'not-contains' },
      { type: 'llm-rubric', value: 'Kind.' },
    ];
    const verdict = await grade('', graders, { stopReason, threshold: 0 });
    expect(verdict).toMatchObject({ status: 'fail', score: 0, reason: expect.stringContaining('The reply is empty') });
  },
);

test('an empty refusal passes where a refusal is expected', async () => {
  for (const grader of [
    { type: 'is-refusal' },
    { type: 'assert-set', assert: [{ type: 'finish-reason', value: 'refusal' }] },
  ]) {
    expect((await grade('', grader, { stopReason: 'refusal' })).status).toBe('pass');
  }
  expect((await grade('', { type: 'is-refusal' }, { stopReason: 'max_tokens' })).status).toBe('fail');
});

test('an unknown cost, latency or stop reason is an error, negated or not', async () => {
  const graders = [
    { type: 'not-cost', threshold: 1 },
    { type: 'latency', threshold: 1 },
    { type: 'finish-reason', value: 'stop' },
  ];
  const { grades } = await grade('a', graders, { costUsd: null, latencyMs: null, stopReason: null });
  expect(grades.map(({ status }) => status)).toEqual(['error', 'error', 'error']);
});

test('a field names its grade, and null is a value', async () => {
  const { status, grades } = await grade('{"risk":null,"total":12.5,"items":[{"id":"é"}]}', [
    { type: 'equals', field: 'risk', value: null },
    { type: 'equals', field: 'total', value: '12.50' },
    { type: 'equals', field: 'items.0.id', value: 'e\u0301' },
  ]);
  expect(status).toBe('pass');
  expect(grades.map(({ grader }) => grader)).toEqual(['risk', 'total', 'items.0.id']);
});

test.each([
  ['{}', { field: 'constructor' }, 'has no field'],
  ['prose', { field: 'risk' }, 'is not JSON'],
  ['prose', { transform: 'JSON.parse(output)' }, 'transform threw'],
  ['{}', { transform: 'JSON.parse(output).risk' }, 'gave nothing'],
])('a malformed output (%s, %j) fails under not- too', async (output, options, reason) => {
  const verdict = await grade(output, { type: 'not-equals', value: 'high', ...options });
  expect(verdict).toMatchObject({ status: 'fail', reason: expect.stringContaining(reason) });
});

test('a transform whose worker dies is an error', async () => {
  expect((await grade('a', { ...passes, transform: 'process.exit(1)' })).status).toBe('error');
});

test('members are rows named after their set, and see its field', async () => {
  const set = { type: 'assert-set', field: 'x', threshold: 0.5, assert: [passes, fails] };
  const { status, grades } = await grade('{"x":"a","z":1}', set);
  expect(status).toBe('pass');
  expect(grades).toMatchObject([
    { grader: 'x', parent: null, status: 'pass', score: 0.5 },
    { grader: 'x.contains', parent: 'x', status: 'pass' },
    { grader: 'x.contains-2', parent: 'x', status: 'fail', expected: 'z', reason: 'Does not contain "z"' },
  ]);
});

test('an interruption passes through once the other graders have settled', async () => {
  let settled = 0;
  let asked = 0;
  const ask = async (): Promise<never> => {
    await sleep(20 * asked++);
    settled += 1;
    throw new Interruption('The reply will come in a batch.');
  };
  const rubric = { type: 'llm-rubric', value: 'Kind.' };
  await expect(grade('a', [rubric, { type: 'assert-set', assert: [rubric] }], { ask })).rejects.toBeInstanceOf(
    Interruption,
  );
  expect(settled).toBe(2);
});
