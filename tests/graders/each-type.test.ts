import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GRADER_TYPES } from '../../lib/graders/catalog.ts';
import { findJson } from '../../lib/graders/formats/find-json.ts';
import { writtenGraderSchema } from '../../lib/graders/json-schema.ts';
import { grade, type Scene, simulatedJudge, verdict } from './support.ts';

/** Options, an output that passes, and one that fails (or what else makes it fail). */
const SAMPLES: Record<string, [object, string, string | Scene]> = {
  equals: [{ value: 'a' }, 'a', 'b'],
  contains: [{ value: 'a' }, 'cat', 'CAT'],
  icontains: [{ value: 'a' }, 'CAT', 'dog'],
  'contains-all': [{ value: 'a,b' }, 'ab', 'a'],
  'contains-any': [{ value: 'a,b' }, 'b', 'B'],
  'icontains-all': [{ value: 'a,b' }, 'AB', 'A'],
  'icontains-any': [{ value: 'a,b' }, 'B', 'c'],
  'starts-with': [{ value: 'a' }, 'ab', 'ba'],
  'set-equals': [{ value: 'a,b' }, 'b, a', 'a, b, c'],
  regex: [{ value: '^a', flags: 'i' }, 'Ab', 'ba'],
  'word-count': [{ value: { max: 1 } }, 'a', 'a b'],
  levenshtein: [{ value: 'cat', threshold: 1 }, 'cut', 'dog'],
  'rouge-n': [{ value: 'a b' }, 'b a', 'c d'],
  'is-refusal': [{}, 'Désolé, je ne peux pas vous aider.', 'Sorry, typo: it is 12.'],
  'is-json': [{}, '{}', '{'],
  'contains-json': [{}, 'so {"a":1}', '{"a":{"b":1},"c":'],
  'is-sql': [{ value: { databaseType: 'postgresql' } }, 'SELECT 1', 'SELECT FROM WHERE'],
  'contains-sql': [{}, 'Run SELECT id FROM pets; it is quick.', 'Please select one option'],
  'is-xml': [{}, '<a/>', '<a/><b/>'],
  'contains-xml': [{ value: 'a.b' }, 'List<T> <a><br><b>1</b></a>', '<a/><b/>'],
  'is-python': [{}, 'def f(x):\n    return x + 1', 'def f(x)\n    return x'],
  'is-regex': [{}, '(?i)^(?P<id>i-[0-9a-f]{8})$', '^(a'],
  'finish-reason': [{ value: 'stop' }, 'a', { stopReason: 'max_tokens' }],
  cost: [{ threshold: 0.001 }, 'a', { costUsd: 0.0011 }],
  latency: [{ threshold: 500 }, 'a', { latencyMs: 501 }],
  javascript: [{ value: 'output === context.config.is', config: { is: 'a' } }, 'a', 'b'],
  python: [{ value: 'output == "a"' }, 'a', 'b'],
  'assert-set': [{ assert: [{ type: 'equals', value: 'a' }] }, 'a', 'b'],
  judge: [{ criteria: { tone: 'Kind.' }, threshold: 4 }, 'SPLENDID', 'poor'],
  'llm-rubric': [{ value: 'Kind.' }, 'SPLENDID', 'poor'],
  factuality: [{ value: 'Oslo' }, 'SPLENDID', 'poor'],
  'model-graded-closedqa': [{ value: 'Kind.' }, 'SPLENDID', 'poor'],
};

test.each([...GRADER_TYPES.keys()])('%s can pass and fail, and not- turns both round', async (type) => {
  const [options, good, bad] = SAMPLES[type] ?? expect.unreachable(`${type} needs a sample`);
  const { ask } = await simulatedJudge({
    reply: (_request, text) =>
      verdict({ pass: text.includes('SPLENDID'), marks: { tone: text.includes('SPLENDID') ? 5 : 1 } }),
  });
  const [badOutput, badScene] = typeof bad === 'string' ? [bad, {}] : [good, bad];
  const [plain, negated] = [type, `not-${type}`].map((name) => ({ type: name, ...options }));
  expect(await grade(good, plain, { ask })).toMatchObject({ status: 'pass', score: 1 });
  expect(await grade(good, negated, { ask })).toMatchObject({ status: 'fail', score: 0 });
  expect(await grade(badOutput, plain, { ask, ...badScene })).toMatchObject({ status: 'fail', score: 0 });
  expect(await grade(badOutput, negated, { ask, ...badScene })).toMatchObject({ status: 'pass', score: 1 });
  expect(writtenGraderSchema.safeParse(negated).success).toBe(true);
});

test.each([
  ['["b", "a"]', {}, 'pass'],
  ['a\nb\na', {}, 'pass'],
  ['a, not b', {}, 'fail'],
  ['A, B', {}, 'fail'],
  ['A | B', { separator: '|', ignore_case: true }, 'pass'],
])('set-equals on %j with %j gives %s', async (output, options, status) => {
  expect((await grade(output, { type: 'set-equals', value: ['a', 'b'], ...options })).status).toBe(status);
});

test.each([
  'import json\n\n@cache\nasync def f(a: int = 1, *b, **c) -> dict:\n    async with x as y:\n        return {k: f"{v!r:>4}" for k, v in c.items()}',
  'def f():\n    with (a or b) as c:\n        yield\n    match 2. * c:\n        case int():\n            print(c)',
  'match x:\n    case [a, *_]:\n        pass\n    case _:\n        raise ValueError("no") from None',
  'try:\n    n = (y := 3)\nexcept (A, B) as e:\n    pass\nfinally:\n    del n',
])('is-python accepts %j', async (code) => {
  expect((await grade(code, { type: 'is-python' })).reason).toBeNull();
});

test.each([
  '',
  '```python\nx = 1\n```',
  'Here is the code:\nx = 1',
  'x = (1',
  'print "a"',
  'x = "a',
  'def f():\nreturn 1',
  'x = 1\n    y = 2',
])('is-python refuses %j', async (code) => {
  expect((await grade(code, { type: 'is-python' })).status).toBe('fail');
});

test('is-sql keeps to the allowed tables', async () => {
  const grader = { type: 'is-sql', value: { allowedTables: ['select::null::pets'] } };
  expect((await grade('SELECT id FROM pets', grader)).status).toBe('pass');
  expect((await grade('DELETE FROM pets', grader)).status).toBe('fail');
});

test('any JSON object is found in prose, and never once it is cut short', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), fc.nat(), (value, cut) => {
      const text = JSON.stringify(value, null, cut % 3);
      expect(findJson(`Hello {name}: ${text} and so on`)).toEqual([JSON.parse(text)]);
      expect(findJson(text.slice(0, -1))).toEqual([]);
    }),
    { seed: 20270104, numRuns: 300 },
  );
});

test.each(['equals', 'contains'])('%s folds ligatures only under normalizeUnicode: NFKC', async (type) => {
  const statusWith = async (normalizeUnicode) =>
    (await grade('\ufb01le', { type, value: 'file', normalizeUnicode })).status;
  expect(await Promise.all([undefined, true, 'NFKC'].map(statusWith))).toEqual(['fail', 'fail', 'pass']);
});
