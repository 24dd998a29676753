import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { readLabels } from '../../lib/labels/store.ts';
import { openStore } from '../../lib/store/open.ts';
import { answerFrom } from '../../viewer/data/snapshot-answers.ts';
import { project } from '../support/cli.ts';
import { ask, exported, idsOf, quiz, ranOnce, serve } from './support.ts';

const ran = ranOnce(quiz());

/** `fetch` will not send a Host of our choosing. */
async function statusOf(url, path, headers, body) {
  const sent = request(new URL(path, url), { method: body ? 'POST' : 'GET', headers }).end(body);
  const [response] = await once(sent, 'response');
  response.resume();
  return response.statusCode;
}

async function snapshotOf(copy, args) {
  const html = readFileSync(new URL(await exported(copy, args)), 'utf8');
  return JSON.parse(html.match(/id="snapshot">(.*?)<\/script>/s)[1]);
}

test('another site can neither read results nor write a label', async () => {
  const copy = ran();
  const { url } = await serve(copy);
  const { origin, port } = new URL(url);
  expect(await statusOf(url, '/api/runs', { host: `localhost:${port}` })).toBe(200);
  for (const host of [`other.test:${port}`, `127.0.0.1.other.test:${port}`, 'localhost.other.test']) {
    expect(await statusOf(url, '/', { host })).toBe(403);
    expect(await statusOf(url, '/api/runs', { host, origin: `http://${host}` })).toBe(403);
  }
  expect(await statusOf(url, '/api/runs', { origin: 'http://other.test' })).toBe(403);
  expect(await statusOf(url, '/api/runs', { 'sec-fetch-site': 'same-site' })).toBe(403);

  const label = { run: copy.runId, case: 'c5', candidate: 1, repeat: 0, label: 'fail', note: '' };
  const post = (headers, changes) =>
    statusOf(
      url,
      '/api/label',
      { 'content-type': 'application/json', ...headers },
      JSON.stringify({ ...label, ...changes }),
    );
  const stored = async () => (await readLabels(await openStore(`${copy.folder}/.evalpipe`), copy.summary)).all;
  for (const headers of [{}, { origin: 'null' }, { origin: 'http://other.test' }, { origin: 'http://127.0.0.1:1' }])
    expect(await post(headers)).toBe(403);
  expect(await post({ origin, 'content-type': 'text/plain' })).toBe(415);
  expect(await post({ origin }, { note: 'x'.repeat(70_000) })).toBe(413);
  expect(await post({ origin }, { label: 'maybe' })).toBe(400);
  expect(await post({ origin }, { repeat: 1 })).toBe(404);
  expect(await stored()).toEqual([]);
  expect(await post({ origin })).toBe(200);
  expect(await stored()).toMatchObject([{ case_id: 'c5', label: 'fail' }]);
});

test('a request gives the server no path and no SQL', async () => {
  const copy = ran();
  const { url } = await serve(copy);
  const run = copy.runId;
  for (const path of [`../runs/${run}`, `${run}/.`, '..', ''])
    expect((await ask(url, 'run', { run: path })).status).toBe(404);
  for (const path of ['/package.json', '/api/constructor', `/runs/${run}/plan.json`])
    expect(await statusOf(url, path)).toBe(404);

  const sql = "x' OR true OR '' = '";
  for (const filter of [
    { text: sql },
    { grader: sql },
    { kind: { level: sql } },
    { kind: { [sql]: 'easy' } },
    { ids: [sql] },
  ])
    expect((await ask(url, 'grid', { run, ...filter })).body).toEqual({ total: 0, cases: [] });
  for (const filter of [{ status: sql }, { page: '1; SELECT 1' }, { cause: sql }])
    expect((await ask(url, 'grid', { run, ...filter })).status).toBe(400);
});

test('the server and the HTML report give the same page of the grid for every filter', async () => {
  const copy = ran();
  const [{ url }, snapshot] = await Promise.all([serve(copy), snapshotOf(copy)]);
  const hard = idsOf(20, 21, 22, 23, 24, 25, 26);
  const expectations = [
    [{ page: 2 }, idsOf(25, 26, 27, 28, 29)],
    [{ status: 'fail', candidate: 1 }, idsOf(5)],
    [{ status: 'error' }, []],
    [{ grader: 'correct', kind: { level: 'hard' } }, [...hard, 'c27']],
    [{ grader: 'correct', cause: 'grader', candidate: 0 }, hard],
    [{ grader: 'polite', status: 'pass', candidate: 0, ids: idsOf(4, 3, 2) }, idsOf(2, 4)],
    [{ cause: 'cut_off' }, idsOf(27)],
    [{ cause: 'other' }, []],
    [{ disagree: true, kind: { level: 'easy' } }, idsOf(3, 5)],
    [{ text: '%_éCRU.*' }, idsOf(5)],
    [{ text: 'r.ght' }, []],
    [{ text: 'Q29' }, idsOf(29)],
    [{ text: 'question' }, []],
    [{ text: 'fool', candidate: 1 }, []],
    [{ ids: [] }, []],
  ];
  for (const [filter, ids] of expectations) {
    const query = { run: copy.runId, ...filter };
    const { body } = await ask(url, 'grid', query);
    expect(
      body.cases?.map(({ id }) => id),
      JSON.stringify([filter, body.error]),
    ).toEqual(ids);
    expect(answerFrom(snapshot, 'grid', query)).toEqual(body);
  }
  expect(snapshot.sampleNote).toBeNull();
});

test('the HTML report of a huge run keeps every failure, and says what sample it has of the rest', async () => {
  const cases = Array.from({ length: 300 }, (_, at) => ({ id: `c${at}`, output: at % 50 ? 'ok '.repeat(6000) : 'no' }));
  const huge = project({ 'p.yaml': { name: 'huge', dataset: { cases }, grade: [{ type: 'contains', value: 'ok' }] } });
  await huge.json('start p.yaml --simulate');
  const { cases: kept, sampleNote, overview } = await snapshotOf(huge);

  const failing = kept.filter(({ results }) => results[0].status === 'fail').map(({ id }) => id);
  expect(failing).toEqual(idsOf(0, 50, 100, 150, 200, 250));
  expect(kept.length).toBeLessThan(300);
  expect(sampleNote).toContain(
    `all 6 cases with a failure or an error, and a random ${kept.length - 6} of the 294 cases`,
  );
  expect(overview.summary.candidates[0]).toMatchObject({ passed: 294, failed: 6 });
});

test('a port that is taken, or a run that is not there, is refused with the fix', async () => {
  const copy = ran();
  const { port } = new URL((await serve(copy)).url);
  expect(await copy.run(`view --port ${port}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Give another'),
  });
  expect(await copy.run('view 1999')).toMatchObject({ code: 2, stderr: expect.stringContaining('evalpipe runs') });
});
