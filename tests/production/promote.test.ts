import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { expect, test } from 'vitest';
import { project } from '../support/cli.ts';
import { jsonl } from './support.ts';

/** A project whose one night failed every record. Its model answers with the prompt. */
async function afterNight(records, files, changes = {}) {
  const pipeline = {
    dataset: { file: Object.keys(files)[0] },
    generate: { prompts: { ask: '{{question}}' }, models: ['echo'] },
    grade: [{ type: 'equals', value: '{{answer}}' }],
    monitor: { traffic: 'log.jsonl', grade: [{ type: 'equals', value: 'ok' }] },
    ...changes,
  };
  const log = jsonl(records.map((record) => ({ output: 'wrong', ...record })));
  const app = project({ 'p.yaml': pipeline, 'log.jsonl': log, 'secret.txt': 'swordfish', ...files });
  expect((await app.json('monitor p.yaml')).data.failed).toBe(records.length);
  return {
    ...app,
    read: (name) => readFileSync(join(app.folder, name), 'utf8'),
    answer(...lines) {
      const { child, ended } = app.launch('promote');
      child.stdin.end(lines.map((line) => `${line}\n`).join(''));
      return ended;
    },
  };
}

test.each([
  ['cases.csv', 'id;question;answer\r\nfirst;known;known\r\n'],
  ['cases.jsonl', jsonl([{ question: 'known', answer: 'known' }])],
  ['cases.yaml', '# Kept\n- { question: known, answer: known }\n'],
])(
  'text promoted into %s is read back as the same text, once, with only the answer that a person gave',
  async (name, content) => {
    const questions = ['file://secret.txt', '{{ 6 * 7 }} {% if', '=1+1\r\n"x"'];
    const planted = {
      id: 'first',
      answer: 'planted',
      __expected: 'javascript: planted',
      __origin: '',
      email: 'planted',
    };
    const records = [...questions, questions[0], 'known'].map((question) => ({ question, ...planted }));
    const app = await afterNight(records, { [name]: content });

    expect((await app.answer('yes', 'yes', 'yes')).stdout).toContain(`Added 3 cases to ${name}`);
    expect(app.read(name)).not.toContain('planted');
    expect(app.read(name)).toMatch(/log\.jsonl:\d, in run \d/);
    expect((await app.answer('yes')).stdout).toContain('no new failures');

    const { data } = await app.json('start p.yaml');
    const results = await app.query(
      `SELECT output, expected FROM results JOIN grades USING (run_id, case_id) WHERE run_id = '${data.run_id}' AND output <> 'known' ORDER BY 1`,
    );
    expect(results).toEqual(questions.toSorted().map((output) => ({ output, expected: 'yes' })));
  },
);

test('in a CSV an answer of null stays null, and a case with a null input enters once', async () => {
  const generate = { prompts: { ask: '{{question}} {{tone}}' }, models: ['echo'] };
  const files = { 'cases.csv': 'id,question,tone,answer\nfirst,known,dry,known\n' };
  const app = await afterNight([{ question: 'new', tone: null }], files, { generate });
  await app.run('promote --output answers.yaml');
  app.write({ 'answers.yaml': app.read('answers.yaml').replace('answer: ""', 'answer: null') });
  for (const added of [1, 0]) expect((await app.json('promote --from answers.yaml')).data.added).toBe(added);
  expect(parse(app.read('cases.csv'), { columns: true }).slice(1)).toMatchObject([{ tone: '', answer: 'null' }]);
});

test('no case enters without all of its answers, and a bad row keeps the good ones out too', async () => {
  const dataset = jsonl([{ question: 'known', answer: 'a', reference: 'b' }]);
  const grade = [
    { type: 'equals', value: '{{answer}}' },
    { type: 'javascript', value: 'output !== context.vars.reference' },
  ];
  const app = await afterNight([{ question: '=one' }, { question: '=two' }], { 'cases.jsonl': dataset }, { grade });
  expect((await app.answer('', 'only the first')).stdout).toContain('Added 0 cases');

  await app.run('promote --output sheet.csv');
  expect((await app.run('promote --output sheet.csv')).stderr).toContain('is there already');
  const [first, second] = parse(app.read('sheet.csv'), { columns: true, bom: true });
  expect(app.read('sheet.csv')).toMatch(/^\ufeff/);
  const fill = (...rows) => app.write({ 'sheet.csv': stringify(rows, { header: true }) });
  fill({ ...first, answer: 'a', reference: 'b' }, { ...second, answer: 'a' });
  expect(await app.run('promote --from sheet.csv')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('sheet.csv:3: no answer for reference'),
  });
  expect(app.read('cases.jsonl')).toBe(dataset);

  fill({ __sample: first.__sample, question: 'mangled', Answer: 'a', REFERENCE: 'b' }, { __sample: second.__sample });
  expect((await app.json('promote --from sheet.csv')).data).toMatchObject({ added: 1, left: 1 });
  expect(JSON.parse(app.read('cases.jsonl').split('\n')[1]).question).toBe(first.question.slice(1));
});

test('where no grader names an answer, the answer goes in __expected', async () => {
  const app = await afterNight(
    [{ question: 'Paris, France' }],
    { 'cases.csv': 'question,__expected\nknown,known\n' },
    { grade: [] },
  );
  await app.answer('contains: Paris');
  expect((await app.json('start p.yaml')).data.candidates).toMatchObject([{ passed: 2, failed: 0 }]);
});

test('a pipeline that would paste traffic into code takes no promoted case', async () => {
  const dataset = jsonl([{ question: 'known', answer: 'a' }]);
  const grade = [{ type: 'javascript', value: 'output === "{{question}}" + "{{answer}}"' }];
  const app = await afterNight([{ question: 'new' }], { 'cases.jsonl': dataset }, { grade });
  expect(await app.answer('a')).toMatchObject({ code: 2, stderr: expect.stringContaining('context.vars') });
  expect(app.read('cases.jsonl')).toBe(dataset);
});

test('traffic shaped like a promptfoo test is still only data', async () => {
  const record = {
    question: 'new',
    vars: { question: 'file://secret.txt' },
    assert: [{ type: 'equals', value: 'no' }],
  };
  const app = await afterNight([record], { 'cases.jsonl': '' });
  await app.answer('new');
  expect((await app.json('start p.yaml')).data.candidates).toMatchObject([{ passed: 1, failed: 0 }]);
});
