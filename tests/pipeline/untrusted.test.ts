import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadMonitor } from '../../lib/pipeline/monitor.ts';
import { folderWith } from '../support/folder.ts';
import { config, load, pipeline, refusal, refusalOf } from './support.ts';

const PRIVATE = { 'private.txt': 'not for the judge' };

async function monitorOf(monitor, changes = {}) {
  const folder = folderWith(pipeline({ dataset: 'cases.csv', monitor, ...changes }, PRIVATE));
  const loaded = await loadMonitor(join(folder, 'pipeline.yaml'), { warn() {} });
  onTestFinished(() => loaded.hooks.close());
  return { ...loaded, folder };
}

test("a monitor has its own graders and settings, and the pipeline's kinds", async () => {
  const settings = { traffic: 'logs/{date}.jsonl', sample_rate: 0.02, nights: 14 };
  const changes = { grade: [{ type: 'equals', value: '{{answer}}' }], aggregate: { group_by: ['kind'] } };
  const monitor = await monitorOf({ ...settings, grade: [{ type: 'is-json' }] }, changes);
  expect(monitor).toMatchObject({ settings, datasetFile: join(monitor.folder, 'cases.csv') });
  expect(monitor.plan.models).toEqual([{ kind: 'given', label: 'given' }]);
  const item = await monitor.caseOf({ fields: { id: 7, kind: 'memo', output: '{}' }, origin: 'log:1' });
  expect(item).toMatchObject({ id: '7', kinds: { kind: 'memo' }, output: '{}', graders: [{ type: 'is-json' }] });
  expect(await refusalOf(monitor.caseOf({ fields: { kind: 'memo' }, origin: 'log:2' }))).toContain(
    'log:2: There is no `output`',
  );
});

test('traffic names no file, adds no grader and fills no template', async () => {
  const { caseOf } = await monitorOf({ grade: [{ type: 'contains', value: '{{q}}' }] });
  for (const q of ['file://private.txt', '{{ 7 * 7 }}']) {
    const vars = { q, __expected: 'javascript:true', assert: [{ type: 'javascript', value: 'true' }] };
    const item = await caseOf({ fields: { ...vars, output: 'a' }, origin: 'log:1' });
    expect(item.vars).toEqual(vars);
    expect(item.graders).toMatchObject([{ type: 'contains', options: { value: q } }]);
  }
});

test("traffic cannot choose a grader's file", async () => {
  const { caseOf } = await monitorOf({ grade: [{ type: 'contains', value: 'file://{{q}}' }] });
  const record = { fields: { q: 'private.txt', output: 'a' }, origin: 'log:1' };
  expect(await refusalOf(caseOf(record))).toContain('cannot choose a file');
});

test.each([
  [[{ type: 'javascript', value: 'output === "{{q}}"' }], 'context.vars'],
  [[{ type: 'assert-set', assert: [{ type: 'python', value: '"{{q}}" in output' }] }], 'context.vars'],
  [[{ type: 'regex', value: '(' }], 'pipeline.yaml:'],
  [[{ type: 'contain', value: '{{q}}' }], 'Did you mean "contains"?'],
  [[], 'nothing to monitor with'],
])('a monitor with the graders %j is refused before any traffic is read', async (grade, message) => {
  expect(await refusalOf(monitorOf({ grade }))).toContain(message);
});

test("a promoted row is only data, but its expected answer is a person's", async () => {
  const csv = 'q,__expected,__origin\nfile://private.txt,contains:yes,log:1\nfile://private.txt,,\n';
  for (const files of [pipeline({ dataset: 'cases.csv' }), config({ tests: 'cases.csv' })]) {
    const { texts, cases } = await load({ ...files, ...PRIVATE, 'cases.csv': csv });
    expect(texts).toEqual(['file://private.txt', 'not for the judge']);
    expect(cases[0]).toMatchObject({ metadata: { origin: 'log:1' }, graders: [{ type: 'contains' }] });
  }
});

test('a promoted record in the shape of a test adds no grader and no cases', async () => {
  const record = { q: ['a', 'b'], vars: {}, assert: [{ type: 'javascript', value: 'true' }], __origin: 'log:1' };
  const { cases } = await load(config({ tests: 'cases.jsonl' }, { 'cases.jsonl': JSON.stringify(record) }));
  expect(cases).toMatchObject([{ vars: { q: ['a', 'b'] }, graders: [] }]);
});

test("inline code is filled in from the dataset's own rows, and never from a promoted one", async () => {
  const grade = [{ type: 'javascript', value: 'output === "{{q}}"' }];
  const withRow = (row) => pipeline({ grade, dataset: { cases: [row] } });
  expect((await load(withRow({ q: 'a' }))).cases[0].graders[0].options.hook.code).toBe('output === "a"');
  expect(await refusal(withRow({ q: 'a', __origin: 'log:1' }))).toContain('context.vars');
});

test.for([
  ['a template', 'Answer {{question}}'],
  ['a hook', 'file://prompt.mjs'],
])("a monitor's judge sees only the columns that the prompt reads, in %s", async ([, ask]) => {
  const monitor = { grade: [{ type: 'judge', threshold: 3, criteria: { good: 'It is good.' } }] };
  const files = pipeline({ generate: { prompts: { ask }, models: ['claude-haiku-4-5'] }, monitor });
  const folder = folderWith({ ...files, 'prompt.mjs': 'export default ({ vars }) => vars.question;' });
  const { caseOf, hooks } = await loadMonitor(join(folder, 'pipeline.yaml'), { warn() {} });
  onTestFinished(() => hooks.close());
  const { graders } = await caseOf({
    fields: { email: 'a@example.com', question: 'Why?', output: 'So.' },
    origin: 'log:1',
  });
  expect(graders[0].options.inputs).toEqual(['question']);
  // Otherwise a new prompt would start a new baseline.
  expect([...hooks.files]).toEqual([]);
});
