import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../../lib/processes.ts';
import { pipelineOf, project, simulator, until } from '../support/cli.ts';
import { serverOf } from '../support/engine.ts';

test('init writes a pipeline that checks and runs, and overwrites nothing', async () => {
  const { run, json, folder } = project();
  expect((await run('init evals')).code).toBe(0);
  const { data: checked } = await json('check evals/pipeline.yaml');
  expect(checked).toMatchObject({ cases: 6, results: 24, generation_calls: 24 });
  expect(existsSync(join(folder, '.evalpipe'))).toBe(false);

  const { code, data } = await json('start evals/pipeline.yaml --simulate');
  expect(code).toBe(0);
  expect(data.selected).toEqual({ prompt: 'strict', model: 'claude-haiku-5-5' });
  expect(data.spent_usd).toBeGreaterThan(checked.estimated_low_usd);
  expect(data.spent_usd).toBeLessThan(checked.estimated_high_usd);
  expect(await run('init evals')).toMatchObject({ code: 2, stderr: expect.stringContaining('is there already') });
});

test('two starts at once in one folder both work, and share one server', async () => {
  const api = await simulator({ reply: () => 'ok', latencyMs: 200 });
  const other = pipelineOf(30, { name: 'other', generate: { prompts: { ask: 'Other {{question}}' } } });
  const { json } = project({ 'a.yaml': pipelineOf(30), 'b.yaml': other }, api.env);
  const ended = await Promise.all([json('start a.yaml'), json('start b.yaml')]);
  expect(ended.map(({ code, data }) => [code, data.candidates[0].passed])).toEqual([
    [0, 30],
    [0, 30],
  ]);
  expect(new Set(ended.map(({ stderr }) => stderr.match(/127\.0\.0\.1:\d+/)[0])).size).toBe(1);
  expect((await json('runs')).data.map(({ pipeline }) => pipeline).sort()).toEqual(['other', 'test']);
});

test('the server stays up for its UI until down, and not at all in CI', async () => {
  const { run, folder } = project({ 'p.yaml': pipelineOf(2) });
  const { stdout: url } = await run('up');
  onTestFinished(() => run('down'));
  await until(
    () =>
      fetch(url.trim()).then(
        ({ ok }) => ok,
        () => false,
      ),
    'the UI',
  );
  await run('start p.yaml --simulate');
  expect(isAlive(serverOf({ folder }).pid)).toBe(true);
  await run('down');
  expect(isAlive(serverOf({ folder }).pid)).toBe(false);

  await run('start p.yaml --simulate', { CI: 'true', EVALPIPE_IDLE_MINUTES: '' });
  expect(isAlive(serverOf({ folder }).pid)).toBe(false);
});

test('query gives numbers as numbers, works on an empty store, and explains bad SQL', async () => {
  const { run, query } = project();
  expect(await query('SELECT count(*) AS n, 1.5 AS d, sum(2) AS s FROM results')).toEqual([{ n: 0, d: 1.5, s: null }]);
  expect(await query('FROM cases')).toEqual([]);
  expect(await run(['query', 'FROM result'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('The views are'),
  });
  expect((await run('report')).code).toBe(2);
});

test('a store in an oddly named folder opens, and a run is found by the start of its id', async () => {
  const { json } = project({ 'p.yaml': pipelineOf(2) }, { EVALPIPE_STORE: "it's [a]/model=x" });
  const { data } = await json('start p.yaml --simulate');
  expect((await json(`report ${data.run_id.slice(0, 12)}`)).data).toEqual(data);
  expect((await json(['query', `SELECT vars ->> 'question' AS q FROM cases ORDER BY 1`])).data).toEqual([
    { q: 'q0' },
    { q: 'q1' },
  ]);
});

test('prune deletes what it is told to, mends the index, and harms nothing else', async () => {
  const api = await simulator();
  const { json, query, folder } = project({ 'p.yaml': pipelineOf(5) }, api.env);
  const kept = (await json('start p.yaml')).data;
  const doomed = (await json('start p.yaml')).data;
  expect((await json('prune')).data).toMatchObject({ runs: [], replies: 0 });
  expect((await json('prune --older-than 0d --dry-run')).data).toMatchObject({
    runs: [doomed.run_id, kept.run_id],
    replies: 5,
  });

  rmSync(join(folder, '.evalpipe/replies'), { recursive: true });
  await json(`prune ${doomed.run_id}`);
  expect(await query('SELECT run_id, count(*) AS n FROM results GROUP BY 1')).toEqual([{ run_id: kept.run_id, n: 5 }]);
  expect((await json('start p.yaml')).data).toMatchObject({ calls: 0, reused_calls: 5 });

  await json('prune --older-than 0d');
  expect((await json('start p.yaml')).data.calls).toBe(5);
});
