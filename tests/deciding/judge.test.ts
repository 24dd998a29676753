import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { expect, test } from 'vitest';
import { project, questionIn, simulator } from '../support/cli.ts';
import { expectFitsTerminal, given, unwrapped } from './support.ts';

const verdict = (pass) => ({ reply: { explanation: 'What the judge thinks.', cannot_tell: false, pass } });
const rubric = (value = 'It is kind.') => ({ type: 'llm-rubric', name: 'kind', value });
const outputs = (count, more = () => '') =>
  Array.from({ length: count }, (_, at) => ({ id: `c${at}`, output: `q${at} ${more(at)}` }));
const csvOf = (rows) => `case_id,label\n${rows.map((row) => row.join(',')).join('\n')}\n`;

test('a judge is measured against labels and code, and later reports show it until the rubric changes', async () => {
  const api = await simulator({ reply: (_, text) => verdict(questionIn(text) < 45) });
  const cases = outputs(60, (at) => (at < 30 ? 'please' : ''));
  const pipeline = (value) =>
    given(cases, { grade: [rubric(value), { type: 'contains', name: 'polite', value: 'please' }] });
  const labels = cases.map(({ id }, at) => [id, at < 40 || at >= 57 ? 'PASS' : 'fail']);
  const { run, json } = project(
    { 'p.yaml': pipeline(), 'new.yaml': pipeline('It is warm.'), 'labels.csv': csvOf(labels) },
    api.env,
  );
  const first = (await json('start p.yaml')).data.run_id;

  const code = { both_pass: 30, false_pass: 15, false_fail: 0, both_fail: 15 };
  expect((await json('calibrate')).data.graders).toMatchObject([
    { grader: 'kind', against: 'code', agreement: 0.75, kappa: 0.5, code },
  ]);

  const [judge, polite] = (await json('calibrate --labels labels.csv')).data.graders;
  expect(judge).toMatchObject({ against: 'labels', agreement: 52 / 60, kappa: expect.closeTo(0.659574, 6) });
  expect(judge.labels).toMatchObject({
    both_pass: 40,
    false_pass: 5,
    false_fail: 3,
    both_fail: 12,
    kappa_low: expect.closeTo(0.443776, 6),
  });
  expect(judge.corrected).toMatchObject([{ judged_rate: 0.75, rate: expect.closeTo(43 / 60, 6) }]);
  const disputed = judge.disagreements.filter(({ against }) => against === 'labels').map(({ case_id }) => case_id);
  expect(disputed).toEqual(['c40', 'c41', 'c42', 'c43', 'c44', 'c57', 'c58', 'c59']);
  expect(polite).toMatchObject({ grader: 'polite', judged: false, agreement: 47 / 60 });
  expectFitsTerminal((await run('calibrate')).stdout);

  await run(`prune ${first}`);
  const later = await run('start p.yaml');
  expect(later.stdout).toMatch(/kind vs labels +86\.6%/);
  expect(later.stdout).toContain('The judge of kind agreed with 86.6% of 60 labels (kappa 0.66).');
  const [{ graders }] = (await json('report')).data.candidates;
  expect(graders[0].calibration).toMatchObject({ agreement: 52 / 60, labels: 60, run_id: first });
  expect((await json('runs')).data).toHaveLength(1);

  expect((await run('start new.yaml')).stdout).not.toContain('labels');
  expect((await json('calibrate')).data.labelled).toBe(60);
  expect((await run('start p.yaml --simulate')).stdout).not.toContain('labels');
  expect((await json('calibrate')).data.labelled).toBe(0);
});

test('a person labels a seeded sample blind, can take an answer back, and goes on later or in a spreadsheet', async () => {
  const api = await simulator({ reply: () => verdict(true) });
  const cases = outputs(12, () => `\u001b[31m${'x'.repeat(200)}`).map((item) => ({ ...item, id: `-${item.id}` }));
  const { folder, launch, run, json, write } = project({ 'p.yaml': given(cases, { grade: [rubric()] }) }, api.env);
  await run('start p.yaml');
  expect(await run('calibrate')).toMatchObject({ code: 2, stderr: expect.stringContaining('evalpipe label') });

  async function label(keys, options = '') {
    const { child, ended } = launch(`label --sample 5 ${options}`.trim());
    child.stdin.end(keys);
    const { stdout } = await ended;
    return { stdout, shown: [...stdout.matchAll(/^\d of 5 · (\S+)/gm)].map(([, id]) => id) };
  }
  const { shown: order } = await label('s\n'.repeat(5));
  expect(new Set(order).size).toBe(5);
  expect((await label('s\n'.repeat(5), '--seed 2')).shown).not.toEqual(order);

  const { stdout, shown } = await label('p\nwhat\np\nb\nf too curt\nq\n');
  expect(shown).toEqual([order[0], order[1], order[2], order[1], order[2]]);
  expect(stdout).toContain('It is kind.');
  expect(stdout).toContain('2 of 5 outputs labelled.');
  expect(stdout).not.toContain('What the judge thinks');
  expectFitsTerminal(stdout);
  expect((await label('')).shown).toEqual([order[2]]);
  const [judge] = (await json('calibrate')).data.graders;
  expect(judge).toMatchObject({
    agreement: 0.5,
    kappa: 0,
    disagreements: [{ case_id: order[1], verdict: 'pass', note: 'too curt' }],
  });

  await run('label --sample 8 --output sheet.csv');
  expect((await run('label --output sheet.csv')).code).toBe(2);
  const sheet = readFileSync(join(folder, 'sheet.csv'), 'utf8');
  expect(sheet).toMatch(/^\ufeffcase_id,label,note,input,output,standard,run_id,output_id\n/);
  const rows = parse(sheet, { columns: true, bom: true });
  expect(rows.slice(0, 5).map(({ case_id }) => case_id)).toEqual(order.map((id) => `'${id}`));
  write({
    'sheet.csv': stringify(
      // As a spreadsheet rewrites an id that it takes for a number.
      rows.map((row, at) => ({ ...row, case_id: '1.2E+11', label: row.label || (at < 7 ? 'P' : '') })),
      { header: true },
    ),
  });
  expect((await json('label --labels sheet.csv')).data.labelled).toBe(7);
  expect((await json('calibrate')).data.graders[0].agreement).toBe(6 / 7);
});

test('a wrong row in a labels file is named, and nothing from the file is stored', async () => {
  const cases = [
    { id: 'same', a: 'ok', b: 'ok' },
    { id: 'differs', a: 'ok', b: 'no' },
  ];
  const generate = { prompts: { a: '{{a}}', b: '{{b}}' }, models: ['echo'] };
  const { run, json, write } = project({ 'p.yaml': given(cases, { generate }) });
  expect(await run('start p.yaml')).toMatchObject({ code: 0 });
  for (const [csv, message] of [
    ['case_id,label\nsame,pass\nsame,maybe', 'l.csv:3: the label is "maybe"'],
    ['case_id,label\nsame,pass\nother,pass', 'has no output for case "other"'],
    ['case_id,label\nsame,pass\ndiffers,pass', 'several outputs. Say which with "prompt".'],
    ['case_id,label,prompt\ndiffers,pass,c', 'Use one of: a, b.'],
    ['case_id,label,prompt\nsame,pass,a\nsame,fail,b', 'l.csv:2 gives this same output the other label'],
    ['case_id,label,run_id\nsame,pass,20200101-000000-000000', 'Name that run.'],
    ['case_id,verdict\nsame,pass', 'no "label" column'],
  ]) {
    write({ 'l.csv': csv });
    expect(await run('calibrate --labels l.csv')).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
  write({ 'l.csv': 'case_id,label,prompt\ndiffers,fail,b\n' });
  expect((await json('calibrate --labels l.csv')).data.labelled).toBe(1);
  write({ 'l.csv': 'case_id,label\nsame,pass\n' });
  expect((await json('calibrate --labels l.csv')).data.graders).toMatchObject([{ labels: { compared: 2 }, kappa: 1 }]);
  expect((await run('calibrate --repeats 3')).stderr).toContain('nothing to repeat');
});

test('--repeats asks only the judge again, in a run of its own, and finds the outputs that it wavers on', async () => {
  let asked = 0;
  const api = await simulator({
    reply(request, text) {
      if (!request.output_config?.format) return `An answer to q${questionIn(text)}`;
      const mark = questionIn(text) === 0 && asked++ % 2 === 1 ? 3 : 5;
      return { reply: { explanation: 'So it seems.', cannot_tell: false, marks: { tone: mark } } };
    },
  });
  const pipeline = given(
    [0, 1, 2].map((at) => ({ id: `c${at}`, question: `q${at}` })),
    {
      generate: { prompts: { ask: '{{question}}' }, models: ['claude-haiku-4-5'] },
      grade: [{ type: 'judge', name: 'quality', criteria: { tone: 'It is kind.' }, threshold: 4 }],
    },
  );
  const { run, json, query } = project({ 'p.yaml': pipeline }, api.env);
  const original = (await json('start p.yaml')).data.run_id;
  expect((await run('calibrate --repeats 4 --simulate')).code).toBe(2);
  expect(api.bills).toHaveLength(6);

  const { data, code } = await json('calibrate --repeats 4');
  expect(code).toBe(0);
  expect(data.graders[0].steadiness).toMatchObject({
    outputs: 3,
    flipped: 1,
    score_deviation: expect.closeTo(Math.sqrt(4 / 3) / 3, 6),
    unsteady: [{ case_id: 'c0', prompt: 'ask', passed: 2, failed: 2, lowest: 3, highest: 5 }],
  });
  // Each output's first verdict is the one already paid for.
  const bought = api.bills.slice(6);
  expect(bought).toHaveLength(9);
  expect(data.repeats.spent_usd).toBeCloseTo(
    bought.reduce((sum, { costUsd }) => sum + costUsd, 0),
    9,
  );
  expect(
    await query(`SELECT DISTINCT kind, purpose FROM calls JOIN runs USING (run_id) WHERE run_id > '${original}'`),
  ).toEqual([{ kind: 'calibrate', purpose: 'judge' }]);

  const again = await run('calibrate --repeats 4');
  expect(unwrapped(again.stdout)).toContain('changed its verdict on 1 of 3 outputs');
  expect(api.bills).toHaveLength(15);
  expect((await run('calibrate --repeats 4 --no-cache --budget 0.000001')).code).toBe(3);
  expect(api.bills).toHaveLength(15);
  expect((await json('report')).data.run_id).toBe(original);
});
