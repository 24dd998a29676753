import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtFile } from '../../lib/package.ts';
import { pipelineOf, project, simulator } from '../support/cli.ts';

test("a newcomer's slips each lead to the next step", async () => {
  const api = await simulator({ reply: () => 'ok' });
  const monitor = { traffic: 'log.jsonl', grade: [{ type: 'equals', value: 'ok' }] };
  const { folder, run, json, write, query } = project(
    { 'p.yaml': pipelineOf(2, { select: { min_pass_rate: 0.9 }, monitor }), 'log.jsonl': '{"output":"ok"}\n' },
    api.env,
  );

  expect((await run('run p.yaml --simulate')).stderr).toContain('The replies were filler');

  expect((await run('eval')).stderr).toContain('evalpipe start FILE');
  expect(await run('schedule --at 03:30')).toMatchObject({ code: 2, stderr: expect.stringContaining('Nothing was') });

  const first = (await json('start p.yaml')).data.run_id;
  expect((await run('start p.yaml --no-cache', { ANTHROPIC_API_KEY: 'wrong' })).code).toBe(3);
  expect((await run('label')).stderr).toContain('evalpipe resume');
  await run('start p.yaml');
  expect((await json('compare')).data.comparisons).toMatchObject([{ a: { run_id: first } }]);
  expect((await json('report previous')).data.run_id).toBe(first);
  expect(await run('report --output r.pdf')).toMatchObject({ code: 2, stderr: expect.stringContaining('.html') });

  write({ 'evals/notes.txt': '' });
  const below = spawnSync(process.execPath, [builtFile('evalpipe.js'), 'report'], { cwd: join(folder, 'evals') });
  expect(String(below.stderr)).toContain('--store ../.evalpipe');

  write({ 'labels.csv': 'Case ID,Label,Note,Model\nc0,Pass,fine,claude-opus-5-6\n' });
  expect((await run('label --labels labels.csv')).stderr).toContain('no output with the model "claude-opus-5-6"');
  expect((await run(['query', 'FROM results WHERE status = "fail"'])).stderr).toContain('single quotes');

  for (const day of ['01', '02']) await run(`monitor p.yaml --date 2027-01-${day}`);
  const [older, newer] = await query("SELECT run_id FROM runs WHERE kind = 'monitor' ORDER BY 1");
  const { stdout } = await run('runs');
  expect(stdout).toContain(newer.run_id);
  expect(stdout).not.toContain(older.run_id);
  expect(stdout).toContain('ask on claude-haiku-4-5');
});

test('of two resumes at once one does the work, and it exits with the verdict though nobody reads its output', async () => {
  const api = await simulator({ reply: () => 'wrong', latencyMs: 500 });
  const { run, launch } = project({ 'p.yaml': pipelineOf(120, { select: { min_pass_rate: 0.9 } }) }, api.env);
  expect((await run('start p.yaml --budget 0.000001')).code).toBe(3);

  const endings = [1, 2].map(() => {
    const { child, ended } = launch('resume --budget 5 --concurrency 1');
    child.stdout.destroy();
    return ended;
  });
  expect(await Promise.race(endings)).toMatchObject({ code: 2, stderr: expect.stringContaining('still going') });
  api.options.latencyMs = 0;
  expect((await Promise.all(endings)).map(({ code }) => code).sort()).toEqual([1, 2]);
  expect(api.bills).toHaveLength(120);
});
