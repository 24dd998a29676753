import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listHistories } from '../../lib/monitor/nights.ts';
import { openStore } from '../../lib/store/open.ts';
import { project } from '../support/cli.ts';

// Every version must open this store whole. If a change breaks these tests, add a migration: never rewrite the fixture.
const FIXTURE = join(import.meta.dirname, '../fixtures/store-v1');
const [FINISHED, , , UNFINISHED] = readdirSync(join(FIXTURE, 'runs')).sort();

function copyOfFixture() {
  const work = project();
  cpSync(FIXTURE, join(work.folder, '.evalpipe'), { recursive: true });
  return work;
}

test('its runs, tables, labels and nights all read as they were written', async () => {
  const { json, query, run, folder } = copyOfFixture();
  expect((await json('runs')).data.map(({ kind, status }) => `${kind} ${status}`)).toEqual([
    'start incomplete',
    'monitor complete',
    'monitor complete',
    'start complete',
  ]);
  expect((await json(`report ${FINISHED}`)).data).toMatchObject({
    selected: { prompt: 'ask', model: 'claude-sonnet-5-6' },
    spent_usd: 0.011941,
    candidates: [
      { passed: 3, failed: 1 },
      { passed: 4, failed: 0 },
    ],
  });
  const counts = ['cases', 'results', 'grades', 'calls', 'candidates'].map(
    (view) => `(SELECT count(*) FROM ${view}) AS ${view}`,
  );
  expect(await query(`SELECT ${counts}`)).toEqual([{ cases: 12, results: 20, grades: 68, calls: 35, candidates: 6 }]);
  expect((await run(`report ${FINISHED} --format csv`)).stdout).toContain('東京');
  expect((await run(`report ${FINISHED} --format html`)).stdout).toContain('Name the capital of Portugal.');
  expect((await run(`failures ${FINISHED}`)).stdout).toContain('Porto');
  expect((await json(`calibrate ${FINISHED}`)).data.graders[0]).toMatchObject({
    grader: 'quality',
    agreement: 0.75,
    kappa: 0.5,
  });

  const [history] = await listHistories(await openStore(join(folder, '.evalpipe')));
  expect(history.nights).toMatchObject([
    { date: '2027-01-01', pass_rate: 1 },
    { date: '2027-01-02', pass_rate: 0.5 },
  ]);
});

test('its unfinished run resumes, with its own hook, and buys only what it lacks', async () => {
  const { data, code } = await copyOfFixture().json(`resume ${UNFINISHED} --budget 1`);
  expect(code).toBe(0);
  expect(data).toMatchObject({
    calls: 26,
    candidates: [
      { passed: 6, failed: 2 },
      { passed: 8, failed: 0 },
    ],
  });
});

test('a run from a later format is refused, and left as it is', async () => {
  const { run, write, folder } = copyOfFixture();
  const record = `.evalpipe/runs/${FINISHED}/run.json`;
  write({ [record]: { formatVersion: 99 } });
  for (const args of [`report ${FINISHED}`, 'runs', ['query', 'FROM runs'], 'prune --older-than 0d']) {
    expect(await run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('Upgrade evalpipe') });
  }
  expect(JSON.parse(readFileSync(join(folder, record), 'utf8'))).toEqual({ formatVersion: 99 });
});
