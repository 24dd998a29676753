import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { claudeIdOf } from '../../lib/claude/provider-id.ts';
import { checkGraders, judgeModelsOf } from '../../lib/graders/check.ts';
import { writtenGraderSchema } from '../../lib/graders/json-schema.ts';
import type { GraderSetting } from '../../lib/graders/types.ts';
import { folderWith } from '../support/folder.ts';
import { grade, settingFor } from './support.ts';

const judge = { type: 'judge', criteria: { tone: 'Kind.' } };
const rubric = { type: 'llm-rubric', value: 'Kind.' };

test.each([
  [{ type: 'contians', value: 'a' }, ['type'], 'Did you mean "contains"?'],
  [{ type: 'contains', vaule: 'a' }, ['vaule'], 'Did you mean "value"?'],
  [{ type: 'contains' }, [], 'contains needs `value`'],
  [{ type: 'contains', value: 'a', weight: -1 }, ['weight'], '>=0'],
  [
    { type: 'assert-set', assert: [{ type: 'regex', value: '(' }] },
    ['assert', 0, 'value'],
    'Invalid regular expression',
  ],
  [{ type: 'equals', value: '{{typo}}' }, ['value'], 'typo'],
  [{ type: 'equals', value: 'file://answer.py' }, ['value'], 'is code'],
  [{ type: 'is-json', value: { requierd: ['a'] } }, ['value'], 'requierd'],
  [{ type: 'is-sql', databaseType: 'Postgres' }, ['databaseType'], 'PostgreSQL'],
  [{ type: 'word-count', value: { min: 5, max: 2 } }, ['value'], 'above max'],
  [{ type: 'latency', threshold: 5 }, ['type'], '--batch'],
  [{ ...judge, threshold: 0.8 }, ['threshold'], 'from 1 to 5'],
  [{ ...judge, type: 'not-judge' }, ['type'], 'needs a threshold'],
  [{ ...judge, criteria: { tone: { 7: 'Kind.' } } }, ['criteria', 'tone', '7'], 'not a mark'],
  [{ ...judge, examples: [{ output: 'a', marks: { tome: 1 } }] }, ['examples', 0, 'marks', 'tome'], '"tone"'],
  [{ ...judge, inputs: ['article'] }, ['inputs', 0], 'no variable'],
  [{ ...judge, model: 'claude-haiku-4-5', effort: 'low' }, [], 'does not take effort'],
  [{ ...rubric, provider: 'openai:gpt-5' }, ['provider'], '--judge'],
])('refuses %j, naming the place and the fix', async (written, path, message) => {
  const checking = checkGraders([{ type: 'is-json' }, written], settingFor({ setting: { batch: true } }));
  await expect(checking).rejects.toMatchObject({ path: [1, ...path], message: expect.stringContaining(message) });
});

test('names are unique', async () => {
  const written = [{}, {}, { name: 'is-json-2' }, { metric: 'shape' }, { field: 'risk' }, { type: 'not-is-json' }];
  const graders = await checkGraders(
    written.map((keys) => ({ type: 'is-json', ...keys })),
    settingFor(),
  );
  expect(graders.map(({ name }) => name)).toEqual([
    'is-json',
    'is-json-2',
    'is-json-2-2',
    'shape',
    'risk',
    'not-is-json',
  ]);
});

test('values come from files, and data is never a template or a path', async () => {
  const folder = folderWith({
    'a.txt': '{{kept}}\n',
    'schema.yaml': '$id: pet\nrequired: [a]',
    'labels.json': ['x', 'y'],
  });
  const scene = { folder, vars: { id: 'a', answer: 'file://a.txt' } };
  expect((await grade('{{kept}}', { type: 'equals', value: 'file://{{id}}.txt' }, scene)).status).toBe('pass');
  expect((await grade('file://a.txt', { type: 'equals', value: '{{answer}}' }, scene)).status).toBe('pass');
  expect((await grade('y,x', { type: 'set-equals', value: 'file://labels.json' }, scene)).status).toBe('pass');
  expect((await grade('{}', { type: 'is-json', value: 'file://schema.yaml' }, scene)).reason).toContain(
    "required property 'a'",
  );
  expect((await grade('{}', { type: 'is-json', value: { $id: 'pet' } })).status).toBe('pass');
});

test.each<[object, Partial<GraderSetting>, string, number]>([
  [{}, {}, 'claude-opus-5-6', 0],
  [
    {},
    { candidateModels: [{ id: 'bedrock:us.anthropic.claude-opus-5-6' }] },
    'bedrock:us.anthropic.claude-opus-5-5',
    0,
  ],
  [{}, { defaultJudge: 'anthropic:claude-sonnet-5-6' }, 'claude-sonnet-5-6', 0],
  [{ provider: { id: 'anthropic:messages:claude-opus-5' } }, { defaultJudge: 'claude-sonnet-5-6' }, 'claude-opus-5', 0],
  [{ provider: 'openai:gpt-5' }, { forcedJudge: 'claude-sonnet-5-6' }, 'claude-sonnet-5-6', 0],
  [{ model: 'claude-haiku-5-5' }, {}, 'claude-haiku-5-5', 1],
])('%j with %j is judged by %s, with %i warnings', async (keys, setting, model, warnings) => {
  const warned: string[] = [];
  const written = [{ type: 'is-json' }, { type: 'assert-set', assert: [{ ...rubric, ...keys }] }];
  const graders = await checkGraders(
    written,
    settingFor({ setting: { ...setting, warn: (text) => warned.push(text) } }),
  );
  expect(judgeModelsOf(graders)).toEqual([model]);
  expect(warned).toHaveLength(warnings);
});

test.each([
  ['claude-opus-5-6', 'claude-opus-5-6'],
  ['anthropic:claude-opus-5-6', 'claude-opus-5-6'],
  ['anthropic:messages:my-model', 'my-model'],
  ['bedrock:converse:us.anthropic.claude-haiku-4-5-v1:0', 'bedrock:us.anthropic.claude-haiku-4-5-v1:0'],
  ['bedrock:us.amazon.nova-pro-v1:0', undefined],
  ['vertex:claude-opus-5-6', undefined],
  ['gpt-5', undefined],
])('%s is the model %s', (written, id) => {
  expect(claudeIdOf(written)).toBe(id);
});

test("the editors' schema checks the members of a set", () => {
  const fits = new Ajv2020({ strict: false }).compile(z.toJSONSchema(writtenGraderSchema, { io: 'input' }));
  expect(fits({ type: 'assert-set', assert: [judge] })).toBe(true);
  expect(fits({ type: 'assert-set', assert: [{ ...judge, vaule: 1 }] })).toBe(false);
});
