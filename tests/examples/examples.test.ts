import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/cli.ts';

const PIPELINES = join(import.meta.dirname, '../../pipelines');
const [HAIKU, SONNET] = ['claude-haiku-5-5', 'claude-sonnet-5-6'];
const NULL_RULE = 'If the report does not state a field, return null for it and never guess.\n\n';

const read = (path) => readFileSync(join(PIPELINES, path), 'utf8');

/** A copy of the examples, which a test may edit. */
function examples() {
  const copy = project();
  cpSync(PIPELINES, copy.folder, { recursive: true });

  async function start(args) {
    const { code, data } = await copy.json(`start ${args} --simulate`);
    const tallies = data.candidates.map(({ prompt, model, passed, failed, errors }) => {
      expect(errors).toBe(0);
      return [`${prompt} ${model}`, `${passed}/${passed + failed}`];
    });
    const failures = (where = 'true') =>
      copy.query(
        `select case_id, grader, reason from grades
         where run_id = '${data.run_id}' and status = 'fail' and ${where} order by all`,
      );
    return { code, selected: data.selected, passes: Object.fromEntries(tallies), failures };
  }
  return { ...copy, start };
}

test('summaries has a dozen articles of 500 words or more', () => {
  const articles = readdirSync(join(PIPELINES, 'summaries/articles'));
  expect(articles).toHaveLength(12);
  expect(articles.filter((name) => read(`summaries/articles/${name}`).trim().split(/\s+/).length < 500)).toEqual([]);
});

test('summaries picks the guided prompt on the cheaper model, and the plainer prompts miss the bar', async () => {
  const run = await examples().start('summaries.yaml');

  expect(run).toMatchObject({ code: 0, selected: { prompt: 'guided', model: HAIKU } });
  expect(run.passes).toEqual({
    [`basic ${HAIKU}`]: '0/12',
    [`basic ${SONNET}`]: '0/12',
    [`audience ${HAIKU}`]: '4/12',
    [`audience ${SONNET}`]: '9/12',
    [`guided ${HAIKU}`]: '11/12',
    [`guided ${SONNET}`]: '12/12',
  });
  expect(await run.failures("prompt = 'guided'")).toEqual([
    { case_id: 'satellite-navigation', grader: 'quality', reason: expect.stringContaining('accuracy 2') },
  ]);
});

test('complaints shows contains-all passing answers that set-equals fails', async () => {
  const { start, query } = examples();
  const run = await start('complaints.yaml');

  expect(run).toMatchObject({ code: 0, selected: { prompt: 'defined', model: HAIKU } });
  expect(
    await query("select prompt, grader, count(*) n from grades where status = 'pass' group by all order by all"),
  ).toEqual([
    { prompt: 'basic', grader: 'contains-all', n: 92 },
    { prompt: 'basic', grader: 'set-equals', n: 69 },
    { prompt: 'defined', grader: 'contains-all', n: 98 },
    { prompt: 'defined', grader: 'set-equals', n: 95 },
  ]);
});

test('in reports Sonnet wins until the null rule lets Haiku clear the bar', async () => {
  const { start } = examples();
  expect(read('reports/after.txt').replace(NULL_RULE, '')).toBe(read('reports/before.txt'));

  const before = await start('reports.yaml --prompts before');
  expect(before).toMatchObject({ code: 0, selected: { prompt: 'before', model: SONNET } });
  expect((await before.failures()).map(({ case_id, grader }) => `${case_id} ${grader}`)).toEqual([
    'incident-06 owner',
    ...[1, 2, 3, 4, 5].map((memo) => `memo-0${memo} risk`),
    'proposal-05 deadline',
    'status-07 deadline',
  ]);

  const both = await start('reports.yaml');
  expect(both).toMatchObject({ code: 0, selected: { prompt: 'after', model: 'claude-haiku-4-5' } });
  expect(both.passes).toEqual({
    'before claude-haiku-4-5': '42/50',
    'before claude-sonnet-5-6': '50/50',
    'before claude-opus-5-6': '50/50',
    'after claude-haiku-4-5': '50/50',
    'after claude-sonnet-5-6': '50/50',
    'after claude-opus-5-6': '50/50',
  });
});

test('the smoke run of reports fails once the null rule is deleted', async () => {
  const { start, write } = examples();
  expect(await start('reports.yaml --smoke')).toMatchObject({ code: 0, passes: { 'after claude-haiku-4-5': '10/10' } });

  write({ 'reports/after.txt': read('reports/after.txt').replace(NULL_RULE, '') });
  const broken = await start('reports.yaml --smoke');
  expect(broken).toMatchObject({ code: 1, passes: { 'after claude-haiku-4-5': '8/10' } });
  expect((await broken.failures()).map(({ case_id }) => case_id)).toEqual(['memo-01', 'memo-02']);
});

test('in aws-code, code catches fenced answers and the judge catches wrong ones that parse', async () => {
  const run = await examples().start('aws-code.yaml');

  expect(run).toMatchObject({ code: 0, selected: { prompt: 'code-only', model: SONNET } });
  expect(run.passes).toEqual({
    [`plain ${HAIKU}`]: '0/12',
    [`plain ${SONNET}`]: '0/12',
    [`code-only ${HAIKU}`]: '9/12',
    [`code-only ${SONNET}`]: '12/12',
  });
  expect(await run.failures("grader like 'is-%'")).toHaveLength(24);
  expect(await run.failures("prompt = 'code-only'")).toEqual([
    { case_id: 'instance-id', grader: 'review', reason: expect.stringContaining('Weaknesses: Also accepts') },
    { case_id: 'list-keys', grader: 'review', reason: expect.stringContaining('Weaknesses: Stops at 1,000') },
    { case_id: 'read-policy', grader: 'review', reason: expect.stringContaining('Weaknesses: s3:*') },
  ]);
});

test('the promptfoo config passes, and its Python grader catches a model that drops a time', async () => {
  const { start } = examples();
  const run = await start('promptfoo/promptfooconfig.yaml');
  expect(run.code).toBe(0);
  expect(run.passes).toEqual({ [`text_message ${HAIKU}`]: '4/4', [`text_message ${SONNET}`]: '4/4' });

  const older = await start('promptfoo/promptfooconfig.yaml --models claude-haiku-4-5');
  expect(older.code).toBe(1);
  expect(await older.failures()).toMatchObject([{ grader: 'times', reason: 'The message drops 05:30' }]);
});
