import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pipelineOf, project, questionIn, simulator, until } from '../support/cli.ts';

const isRewrite = (text) => text.includes('<failure_report>');
const billOf = (bills) => bills.reduce((sum, { costUsd }) => sum + costUsd, 0);
const verdictsOf = ({ attempts }) => attempts.map(({ verdict }) => verdict);
const shownIn = (text) => [...text.matchAll(/"question": "q(\d+)"/g)].map((match) => Number(match[1]));

/**
 * A finished run of 24 cases, graded on the fields `a` and `b`. The model gets `a` wrong on every third case. A prompt
 * that says FIX mends them all, ONLY:n mends case n, and HARM spoils `b` on two cases. The rewriter gives `templates`.
 */
async function afterStart(templates, flags = '') {
  const queue = [...templates];
  const api = await simulator({
    reply: (_, text) => {
      if (isRewrite(text)) {
        const next = queue.shift();
        const template = typeof next === 'function' ? next(text) : next;
        return { reply: { change: `Try ${templates.length - queue.length}.`, template } };
      }
      const at = questionIn(text);
      const a = at % 3 > 0 || text.includes('FIX') || text.includes(`ONLY:${at} `);
      return { reply: { a, b: !(text.includes('HARM') && at < 2) }, usage: { input_tokens: 100, output_tokens: 20 } };
    },
  });
  const pipeline = pipelineOf(24, {
    generate: { prompts: { ask: 'file://ask.txt' }, system: 'Be brief.', max_tokens: 300 },
    grade: ['a', 'b'].map((field) => ({ type: 'equals', field, value: true })),
    select: { min_pass_rate: 0.9 },
  });
  const cli = project({ 'p.yaml': pipeline, 'ask.txt': '{{question}}' }, api.env);
  expect((await cli.run(`start p.yaml${flags}`)).code).toBe(1);
  api.bills.length = 0;
  const read = (name) => readFileSync(join(cli.folder, name), 'utf8');
  return { api, read, ...cli };
}

test('improve takes the reports example from a cheapest model that misses the bar to one that meets it', async () => {
  const { folder, run, json } = project();
  cpSync(join(import.meta.dirname, '../../pipelines'), folder, { recursive: true });
  await run('start reports.yaml --prompts before --simulate');
  const { code, stdout } = await run('improve --simulate');

  expect(code).toBe(0);
  expect(stdout).toContain('Simulated');
  expect(stdout).toContain('+If the report does not state a field');
  expect(stdout).toContain('With the new prompt claude-haiku-4-5 meets the 90% bar');
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  expect(read('before.improved.txt')).toBe(read('reports/after.txt'));
  // The latest run is still the user's own.
  expect((await json('report')).data.candidates).toHaveLength(3);
});

test('a rewrite that harms a grader is dropped; a good one is kept, billed exactly, and written to a new file', async () => {
  const { api, read, write, json, query } = await afterStart(
    ['FIX HARM {{question}}', 'FIX {{question}}'],
    ' --early-stop',
  );
  write({ 'ask.improved.txt': 'mine' });
  const { code, data } = await json('improve');

  expect({ code, outcome: data.outcome }).toEqual({ code: 0, outcome: 'reached' });
  expect(data.attempts).toMatchObject([
    { verdict: 'harmful', reason: 'It did worse on b.', pass_rate: 22 / 24 },
    { verdict: 'kept', pass_rate: 1, held_out_pass_rate: 1 },
  ]);
  expect([read('ask.txt'), read('ask.improved.txt')]).toEqual(['{{question}}', 'mine']);
  expect(read(data.prompt_file)).toBe('FIX {{question}}');
  expect(read(data.diff_file)).toContain('-{{question}}\n+FIX {{question}}');
  expect(api.bills.filter(({ text }) => text.startsWith('Be brief.\nFIX q'))).toHaveLength(48);

  const rewrites = api.bills.filter(({ text }) => isRewrite(text));
  const shown = rewrites.flatMap(({ text }) => shownIn(text));
  expect(shown).toHaveLength(6);
  expect(data.held_out_cases).toHaveLength(12);
  expect(shown.filter((at) => data.held_out_cases.includes(`c${at}`))).toEqual([]);
  expect(rewrites[1].text).toContain('It did worse on b.');

  expect(data.spent_usd).toBeCloseTo(billOf(api.bills), 9);
  const [billed] = await query("SELECT count(*) AS calls, sum(cost_usd) AS usd FROM calls WHERE purpose = 'improve'");
  expect(billed).toEqual({ calls: 2, usd: expect.closeTo(billOf(rewrites), 9) });
  const runs = (await json('runs')).data.filter(({ kind }) => kind === 'improve');
  expect(runs.map(({ status }) => status)).toEqual(['complete', 'complete', 'complete']);
  expect(runs.reduce((sum, { spent_usd }) => sum + spent_usd, 0)).toBeCloseTo(data.spent_usd, 9);
});

test('a rewrite that only learns its examples by heart is not kept, and a stall is put down to the model', async () => {
  const memorise = (text) => `${shownIn(text).map((at) => `ONLY:${at} `)}{{question}}`;
  const { folder, json } = await afterStart([memorise, 'Think. {{question}}']);
  const { code, data } = await json('improve');

  expect({ code, outcome: data.outcome, best: data.best }).toEqual({ code: 1, outcome: 'stalled', best: null });
  expect(verdictsOf(data)).toEqual(['no-better', 'no-better']);
  expect(data.attempts[0].pass_rate).toBeGreaterThan(data.original.pass_rate);
  expect(data.conclusion).toContain('lacks the ability');
  expect(readdirSync(folder).filter((name) => name.includes('improved'))).toEqual([]);
});

test('unusable rewrites are never run, and are not held against the model', async () => {
  const { api, json } = await afterStart(['FIX, with no variable', 'FIX {{question}} {{id}}']);
  const { code, data } = await json('improve');
  expect({ code, outcome: data.outcome }).toEqual({ code: 3, outcome: 'no-usable-rewrite' });
  expect(verdictsOf(data)).toEqual(['unusable', 'unusable']);
  expect(api.bills.filter(({ text }) => text.includes('FIX') && !isRewrite(text))).toEqual([]);
});

test('one budget covers the baseline, the rewriter and every trial', async () => {
  const { api, json } = await afterStart(['Think. {{question}}', 'FIX {{question}}']);
  // Enough for the baseline's second repeat, one rewrite and its trial.
  const { code, data } = await json('improve --budget 0.025 --rewriter claude-sonnet-5-6');
  expect({ code, cause: data.stop?.cause }).toEqual({ code: 3, cause: 'budget' });
  expect(verdictsOf(data)).toEqual(['no-better']);
  expect(billOf(api.bills)).toBeLessThanOrEqual(0.025);
  expect(data.spent_usd).toBeCloseTo(billOf(api.bills), 9);

  // The baseline is free now, and this would pay for a trial, but not for so dear a rewriter.
  api.bills.length = 0;
  const dear = await json('improve --budget 0.011 --rewriter claude-fable-5-2');
  expect(dear.data).toMatchObject({ stop: { cause: 'budget' }, attempts: [], spent_usd: 0 });
  expect(api.bills).toEqual([]);
});

test('Ctrl-C ends with what has been found, and the same command then buys nothing twice', async () => {
  const { api, launch, json } = await afterStart(['FIX {{question}}']);
  api.options.latencyMs = 50;
  const { child, ended } = launch('improve --json --concurrency 2');
  await until(() => api.bills.some(({ text }) => text.includes('FIX')), 'the trial');
  child.kill('SIGINT');
  const { code, stdout } = await ended;
  expect(code).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({ stop: { cause: 'cancelled' }, attempts: [{ verdict: 'unfinished' }] });

  expect((await json('improve')).data.outcome).toBe('reached');
  expect(api.bills).toHaveLength(24 + 1 + 48);
});

test('improve refuses what it cannot work on, before anything is paid for', async () => {
  const { api, run, write } = await afterStart([]);
  const refuses = async (args, message) =>
    expect(await run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  await refuses('improve --simulate', 'is a real one');
  await refuses('improve --rewriter claude-next --budget 1', 'no known price');
  await refuses('improve --output ask.txt', 'Give another --output');
  expect(api.bills).toEqual([]);

  await run('start p.yaml --min-pass-rate 0.5');
  await refuses('improve', 'nothing to improve');
  write({
    'ask.js': 'export default ({ vars }) => vars.question;',
    'hook.yaml': pipelineOf(3, { generate: { prompts: { ask: 'file://ask.js' } }, select: { min_pass_rate: 1 } }),
  });
  await run('start hook.yaml');
  await refuses('improve', 'is a function');
});
