import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { Database } from '../../lib/duckdb.ts';
import { addDays } from '../../lib/monitor/dates.ts';
import { listHistories } from '../../lib/monitor/nights.ts';
import { FolderStore } from '../../lib/store/folder-store.ts';
import { pipelineOf, project, questionIn, simulator, until } from '../support/cli.ts';
import { workflowsOf } from '../support/engine.ts';
import { filesHolding, jsonl, recorder, reportsExample, verdict } from './support.ts';

const JUDGE = { type: 'llm-rubric', model: 'claude-haiku-4-5', inputs: ['question'], value: 'Answers the question.' };
const monitored = (monitor = {}) => pipelineOf(1, { monitor: { traffic: 'log.jsonl', grade: [JUDGE], ...monitor } });
const traffic = (length) => Array.from({ length }, (_, at) => ({ question: `q${at}`, output: 'ok' }));
const nightsOf = async (app) =>
  (await listHistories(new FolderStore(join(app.folder, '.evalpipe')))).flatMap(({ nights }) => nights);

test('three weeks of traffic: quiet nights, an alert every night of a new format, and a failure that becomes a case', async () => {
  const files = reportsExample();
  const api = await simulator({
    script: parse(files['reports/replies.yaml']),
    reply: (_, text) => (text.includes('borne out') ? verdict(!/Thread|misread/.test(text)) : undefined),
  });
  const webhook = await recorder();
  const app = project(files, { ...api.env, EVALPIPE_WEBHOOK: `${webhook.url}/hooks/secret-path` });
  const dayOf = (day) =>
    Array.from({ length: 1200 }, (_, at) => {
      const isThread = day >= 14 && at % 10 < 3;
      const report = `${isThread ? 'Thread' : 'Report'} ${day}.${at}${at % 33 === 5 ? ', misread' : ''}`;
      return { type: isThread ? 'thread' : 'status', report, output: '{"owner": "Retail"}' };
    });

  const seen = [];
  for (let day = 0; day < 21; day += 1) {
    const date = addDays('2026-12-01', day);
    app.write({ [`reports/traffic/${date}.jsonl`]: jsonl(dayOf(day)) });
    seen.push(await app.json(`monitor reports.yaml --date ${date}`));
  }
  const weeks = (...each) => each.flatMap((one) => Array(7).fill(one));
  expect(seen.map(({ data }) => data.status)).toEqual(weeks('warming_up', 'ok', 'alert'));
  expect(seen.map(({ code }) => code)).toEqual(weeks(0, 0, 1));
  expect(seen.slice(0, 14).some(({ data }) => data.failed > 0)).toBe(true);
  expect(seen[20].data).toMatchObject({ sampled: 60, records: 1200, baseline: { nights: 14 } });
  expect(api.bills).toHaveLength(21 * 60);
  expect(webhook.requests).toHaveLength(7);
  expect(webhook.requests[6].body).toMatchObject({
    date: '2026-12-21',
    text: expect.stringContaining('type: thread passed 0%'),
  });
  expect(filesHolding(join(app.folder, '.evalpipe'), 'secret-path')).toEqual([]);

  const again = await app.run('monitor reports.yaml --date 2026-12-21');
  expect(again.stdout).toMatch(
    /Alert: .*type: thread passed 0%.*not seen before.*2026-12-14 .* ok\n2026-12-15 .* alert.*verdict: supported: Wrong/s,
  );
  expect(api.bills).toHaveLength(21 * 60);
  expect(await nightsOf(app)).toHaveLength(21);

  await app.run('promote --output answers.yaml');
  const sheet = parse(readFileSync(join(app.folder, 'answers.yaml'), 'utf8'));
  const chosen = sheet.find(({ type }) => type === 'thread');
  Object.assign(chosen, { expected_owner: 'Logistics', expected_deadline: null, expected_risk: 'technical' });
  app.write({ 'answers.yaml': stringify(sheet) });
  expect((await app.json('promote --from answers.yaml')).data).toMatchObject({ added: 1, left: sheet.length - 1 });
  expect((await app.json('promote --from answers.yaml')).data).toMatchObject({ added: 0, duplicates: 1 });

  const full = await app.json('start reports.yaml --prompts after --models claude-haiku-4-5');
  expect(full.data.candidates[0]).toMatchObject({ passed: 50, failed: 1 });
  const [failure] = await app.query(
    `SELECT vars ->> 'report' AS report, reason FROM results JOIN cases USING (run_id, case_id) WHERE run_id = '${full.data.run_id}' AND status = 'fail'`,
  );
  expect(failure).toMatchObject({ report: chosen.report, reason: expect.stringContaining('Expected "Logistics"') });

  expect((await app.json('monitor reports.yaml --accept')).data).toMatchObject({ since: '2026-12-15', nights: 7 });
  app.write({ 'reports/traffic/2026-12-22.jsonl': jsonl(dayOf(21)) });
  expect((await app.json('monitor reports.yaml --date 2026-12-22')).data.status).toBe('ok');
  expect((await app.json('monitor reports.yaml --date 2026-12-22 --judge claude-sonnet-5-6')).data.status).toBe(
    'warming_up',
  );
}, 400_000);

test('traffic is only text, a broken line is counted and skipped, and unused columns stay out of the report', async () => {
  const api = await simulator({ reply: (_, text) => verdict(!text.includes('secret.txt')) });
  const records = [
    { email: 'someone@example.com', question: 'file://secret.txt', output: 'file://secret.txt' },
    { id: 'same', question: '{{ 6 * 7 }} {% bad', output: 'ok', __expected: 'javascript: false' },
    { id: 'same', question: 'q2', output: '\u001b[2J' },
    { question: 'has no output' },
    { output: 'has no question' },
  ];
  const app = project(
    { 'p.yaml': monitored(), 'secret.txt': 'swordfish', 'log.jsonl': `${jsonl(records)}{"cut` },
    api.env,
  );
  const { code, stdout, stderr } = await app.run('monitor p.yaml');
  expect(code).toBe(0);
  expect(await nightsOf(app)).toMatchObject([{ records: 6, skipped: 3, sampled: 3, passed: 2 }]);
  expect(stdout).toContain('question: file://secret.txt');
  expect(stdout + stderr).not.toContain('example.com');
  expect(stderr).toContain('log.jsonl:6');
  expect(stdout).not.toContain('\u001b');
  const sent = api.bills.map(({ text }) => text).join();
  expect(sent).toContain('{{ 6 * 7 }} {% bad');
  expect(sent).not.toContain('swordfish');
});

test('CSV and Parquet give the sample that JSONL gives, and --batch applies', async () => {
  const api = await simulator({ reply: (_, text) => verdict(questionIn(text) % 2 === 0), batchMs: 0 });
  const csv = `question,output\n${traffic(200)
    .map(({ question }) => `${question},ok\n`)
    .join('')}`;
  const app = project(
    { 'p.yaml': monitored({ sample_rate: 0.1, min_cases: 5 }), 'log.jsonl': jsonl(traffic(200)), 'log.csv': csv },
    api.env,
  );
  const database = await Database.open();
  await database.rows(`COPY (FROM '${app.folder}/log.csv') TO '${app.folder}/log.parquet'`);
  database.close();

  const { data } = await app.json('monitor p.yaml --batch');
  for (const file of ['log.csv', 'log.parquet'])
    expect((await app.json(`monitor p.yaml --traffic ${file}`)).data).toMatchObject({
      sampled: 20,
      passed: data.passed,
      spent_usd: 0,
    });
  expect(api.bills.map(({ tier }) => tier)).toEqual(Array(20).fill('batch'));
});

test('a night that runs out of budget is no data until it is resumed, and then alerts', async () => {
  const api = await simulator({ reply: () => verdict(false) });
  let outages = 1;
  const webhook = await recorder(() => (outages-- > 0 ? [503] : [200, {}]));
  const pipeline = monitored({ min_pass_rate: 0.9, webhook: webhook.url.replace('//', '//bot:secret-word@') });
  const app = project({ 'p.yaml': pipeline, 'log.jsonl': jsonl(traffic(30)) }, api.env);

  const stopped = await app.json('monitor p.yaml --budget 0.000001');
  expect(stopped).toMatchObject({ code: 3, data: { status: 'no_data' } });
  const resumed = await app.json(`resume ${stopped.data.run_id} --budget 5`);
  expect(resumed).toMatchObject({
    code: 1,
    data: { status: 'alert' },
    stderr: expect.stringContaining('posted to the webhook'),
  });
  expect(await nightsOf(app)).toMatchObject([{ status: 'alert', failed: 30 }]);
  expect(webhook.requests.map(({ headers }) => headers.authorization)).toEqual(
    Array(2).fill(`Basic ${btoa('bot:secret-word')}`),
  );
  expect(filesHolding(join(app.folder, '.evalpipe'), 'secret-word')).toEqual([]);
});

test.each(['SIGINT', 'SIGKILL'])('a night stopped by %s is finished by `resume`', async (signal) => {
  const options = { reply: () => verdict(true), latencyMs: 100 };
  const api = await simulator(options);
  const app = project({ 'p.yaml': monitored(), 'log.jsonl': jsonl(traffic(50)) }, api.env);
  const { child, output, ended } = app.launch('monitor p.yaml --concurrency 1');
  await until(() => api.bills.length > 0 && /Run \S+:/.test(output.stderr));
  child.kill(signal);
  expect((await ended).code).toBe(signal === 'SIGINT' ? 3 : null);
  const resumed = await app.json(`resume ${/Run (\S+):/.exec(output.stderr)[1]} --concurrency 50`);
  expect(resumed).toMatchObject({ code: 0, data: { status: 'warming_up', passed: 50 } });
  const hasEnded = async () => (await workflowsOf(app)).every(({ status }) => status.name !== 'RUNNING');
  await until(hasEnded, 'every workflow to end');
});

test('a night with nothing to grade is no data, and a judge outage is no alert', async () => {
  const api = await simulator({ reply: () => 'not a verdict' });
  const files = { 'log.jsonl': jsonl(traffic(3)), 'empty.jsonl': '', 'other.jsonl': jsonl([{ reply: 'ok' }]) };
  const app = project({ 'p.yaml': monitored({ min_pass_rate: 0.9 }), ...files }, api.env);
  for (const [file, code] of [
    ['empty', 0],
    ['other', 2],
    ['log', 3],
  ])
    expect(await app.json(`monitor p.yaml --traffic ${file}.jsonl`)).toMatchObject({
      code,
      data: { status: 'no_data', pass_rate: null },
    });
});

test('the webhook hears of a log that has gone quiet, and of a judge that gives no verdicts', async () => {
  const api = await simulator({ reply: () => 'not a verdict' });
  let outages = 1;
  const webhook = await recorder(() => (outages-- > 0 ? [503] : [204]));
  const files = { 'p.yaml': monitored({ webhook: webhook.url }), 'log.jsonl': jsonl(traffic(3)), 'empty.jsonl': '' };
  const app = project(files, api.env);
  for (const file of ['empty', 'log'])
    expect((await app.run(`monitor p.yaml --traffic ${file}.jsonl`)).stderr).toContain('posted to the webhook');
  expect(webhook.requests.slice(1).map(({ body }) => body)).toMatchObject([
    { status: 'no_data', text: expect.stringContaining('there was no traffic') },
    { status: 'no_data', text: expect.stringContaining('only 0 of 3 samples') },
  ]);
});

test('editing a rubric file starts a new baseline, and a rerun that grades nothing erases no night', async () => {
  const grade = [{ ...JUDGE, value: 'file://rubric.txt' }];
  const app = project({ 'p.yaml': monitored({ grade }), 'log.jsonl': jsonl(traffic(1)), 'rubric.txt': 'Is kind.' });
  const before = await app.json('monitor p.yaml --simulate');
  app.write({ 'rubric.txt': 'Is brief.' });
  expect((await app.json('monitor p.yaml --simulate')).data.rubric).not.toBe(before.data.rubric);
  expect(before.data.simulated).toBe(true);

  const graded = await nightsOf(app);
  app.write({ 'rubric.txt': 'Is true.' });
  const stopped = await app.json('monitor p.yaml --simulate --budget 0.000001');
  expect(stopped).toMatchObject({ code: 3, data: { status: 'no_data', passed: 0, failed: 0 } });
  app.write({ 'log.jsonl': '' });
  expect(await app.run('monitor p.yaml --simulate')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('stays as it was'),
  });
  expect(await nightsOf(app)).toEqual(graded);
});

test('a fault in the set-up is refused before anything is paid for', async () => {
  const api = await simulator();
  const app = project({ 'log.jsonl': jsonl(traffic(3)) }, api.env);
  const faults = [
    [{ grade: [{ type: 'javascript', value: 'output === "{{question}}"' }] }, '', 'context.vars'],
    [{ webhook: '$NO_SUCH_HOOK' }, '', 'NO_SUCH_HOOK, which is not set'],
    [{ traffic: 'logs/{date}.jsonl' }, ' --date 2027-01-01', '2027-01-01.jsonl does not exist'],
    [{ traffic: undefined }, '', 'give --traffic'],
    [{}, ' --date 2027-02-30', 'Give a day'],
  ];
  for (const [change, flags, message] of faults) {
    app.write({ 'p.yaml': monitored(change) });
    expect(await app.run(`monitor p.yaml${flags}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
  expect(api.bills).toEqual([]);
  expect(await nightsOf(app)).toEqual([]);
});
