import { expect, test } from 'vitest';
import { project } from '../support/cli.ts';

const drafts = ['https://json-schema.org/draft/2020-12/schema', 'https://json-schema.org/draft/2019-09/schema'];

test('every grader that loads a library when it is needed also works in the built command', async () => {
  const graded = [
    ['{"a": 1}', { type: 'is-json', value: 'required: [a]' }],
    ...drafts.map(($schema) => ['{}', { type: 'is-json', value: { $schema, type: 'object' } }]),
    ['<a/>', { type: 'is-xml' }],
    ['x = 1', { type: 'is-python' }],
    ['SELECT 1', { type: 'is-sql' }],
  ];
  const tests = graded.map(([text, grader]) => ({ vars: { text }, assert: [grader] }));
  const { json } = project({ 'promptfooconfig.yaml': { prompts: ['{{text}}'], providers: ['echo'], tests } });
  expect((await json('start promptfooconfig.yaml')).data.candidates).toMatchObject([{ passed: graded.length }]);
});
