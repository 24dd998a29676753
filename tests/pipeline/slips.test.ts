import { expect, test } from 'vitest';
import { HAIKU, load, pipeline, refusal, SONNET } from './support.ts';

test.each([
  ['single braces', { generate: { prompts: { ask: 'Answer {q}' } } }, 'double braces: {{q}}'],
  ['a path with no file://', { generate: { prompts: { ask: 'prompts/ask.txt' } } }, 'write file://prompts/ask.txt'],
  ["a column's name as the answer", { grade: [{ type: 'equals', value: 'q' }] }, 'write "{{q}}"'],
])('%s draws a warning that has the fix', async (_, changes, fix) => {
  expect((await load(pipeline(changes))).warnings).toEqual([expect.stringContaining(fix)]);
});

test('a fixed prompt draws no warning where the system prompt reads the case, or there is nothing to read', async () => {
  const generate = { prompts: { ask: 'Go on.' } };
  expect((await load(pipeline({ generate: { ...generate, system: '{{q}}' } }))).warnings).toEqual([]);
  expect((await load(pipeline({ generate, dataset: { cases: [{ id: 'only' }] } }))).warnings).toEqual([]);
});

test("--models haiku picks the file's Haiku, and is refused where the file has none", async () => {
  const files = pipeline({ generate: { models: [HAIKU, SONNET] } });
  expect((await load(files, { models: ['haiku'] })).plan.models).toMatchObject([{ id: HAIKU }]);
  expect(await refusal(files, { models: ['opus'] })).toMatch(/family of models.*claude-opus-/);
  const judged = pipeline({ grade: [{ type: 'llm-rubric', value: 'Is kind.' }] });
  expect(await refusal(judged, { judge: 'opus' })).toMatch(/family of models/);
});

test('a bar written as a percentage, or criteria written as a list, get the right form', async () => {
  expect(await refusal(pipeline({ select: { min_pass_rate: '90%' } }))).toContain('0.9 means 90%');
  expect(await refusal(pipeline({ grade: [{ type: 'judge', criteria: ['tone'] }] }))).toContain('`tone: Is polite`');
});
