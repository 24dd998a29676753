import { existsSync, readdirSync, rmSync } from 'node:fs';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../engine/ports.ts';
import { addDays, dayBefore } from '../../lib/monitor/dates.ts';
import { jsonl, verdict } from '../production/support.ts';
import { KEY, pipelineOf, simulator, until } from '../support/cli.ts';
import { folderWith } from '../support/folder.ts';
import { relayTo } from './relay.ts';
import { startS3, startTemporal, WEED } from './servers.ts';
import { teamOn } from './team.ts';

const [temporal, s3] = await Promise.all([startTemporal(), WEED && startS3()]);
afterAll(() => Promise.all([temporal.stop(), s3?.stop()]));

const answering = (options = {}) => simulator({ reply: () => 'ok', ...options });

test('a run says that no worker is polling, and finishes when one comes', async () => {
  const team = teamOn(temporal, { api: await answering() });
  const laptop = team.machine({ 'p.yaml': pipelineOf(3) }, { EVALPIPE_TEMPORAL_UI: 'https://ui.example/' });
  const started = laptop.launch('start p.yaml --json');
  await until(() => started.output.stderr.includes('No worker is polling'));
  expect((await laptop.run('resume')).stderr).toContain('is still going');

  const port = await freePort();
  await team.worker(`--metrics ${port}`);
  const { code, stdout, stderr } = await started.ended;
  const { run_id, candidates } = JSON.parse(stdout);
  expect([code, candidates[0].passed]).toEqual([0, 3]);
  expect(stderr).toContain(`https://ui.example/namespaces/evals/workflows/${run_id}`);
  expect(readdirSync(team.env.EVALPIPE_STORE)).not.toContain('temporal.db');
  expect(await (await fetch(`http://127.0.0.1:${port}/metrics`)).text()).toMatch(/^temporal_workflow_completed.* 1$/m);
  expect(JSON.stringify(await temporal.client.workflow.getHandle(run_id).fetchHistory())).not.toContain(KEY);

  const clash = await laptop.run(`worker --metrics ${port}`);
  expect([clash.code, clash.stderr]).toEqual([2, expect.stringContaining('Give --metrics a free port')]);
});

test('a worker with no checkout runs a detached run from the files that it carries', async () => {
  const api = await answering();
  const team = teamOn(temporal, { s3, api });
  const grade = ['javascript', 'python'].map((type) => ({
    type,
    value: `file://hooks/check.${type.slice(0, 2) === 'py' ? 'py' : 'ts'}`,
  }));
  const packages = {
    'node_modules/third-party/package.json': { type: 'module', exports: './index.js' },
    'node_modules/third-party/index.js': "export const WANTED = 'ok';",
  };
  const laptop = team.machine({
    'p.yaml': {
      ...pipelineOf(0, { generate: { prompts: { ask: 'file://ask.txt' } }, grade }),
      dataset: { file: 'cases.csv' },
    },
    'ask.txt': 'From a file: {{question}}',
    'cases.csv': 'id,question\na,q0\nb,q1\n',
    'hooks/check.ts': "import { WANTED } from './wanted.ts';\nexport default (output: string) => output === WANTED;",
    'hooks/wanted.ts': "export { WANTED } from 'third-party';",
    ...packages,
    'hooks/check.py': 'from wanted import WANTED\ndef get_assert(output):\n    return output == WANTED\n',
    'hooks/wanted.py': "WANTED = 'ok'\n",
  });
  const { data, stderr } = await laptop.json('start p.yaml --detach');
  expect(stderr).toContain('No worker is polling');
  rmSync(laptop.folder, { recursive: true });

  await team.worker('', {}, packages);
  const colleague = team.machine();
  const followed = await colleague.json(`status ${data.run_id} --follow`);
  expect(followed.data.candidates).toMatchObject([{ passed: 2, failed: 0, errors: 0 }]);
  expect(api.bills.map(({ text }) => text.trim()).sort()).toEqual(['From a file: q0', 'From a file: q1']);
  expect((await colleague.json('report')).data).toEqual(followed.data);
  expect(await colleague.query('SELECT output FROM results')).toEqual([{ output: 'ok' }, { output: 'ok' }]);
  const viewer = colleague.launch(`view --port ${await freePort()}`);
  await until(() => viewer.output.stdout.endsWith('\n'));
  const query = new URLSearchParams({ query: JSON.stringify({ run: data.run_id, case: 'b' }) });
  expect(await (await fetch(`${viewer.output.stdout.trim()}api/case?${query}`)).text()).toContain('From a file: q1');
  expect(existsSync(laptop.folder)).toBe(false);
  expect(readdirSync(colleague.folder)).toEqual([]);
});

test('a worker that gets SIGTERM keeps the replies in flight, and its successor buys only the rest', async () => {
  const api = await answering({ latencyMs: 500 });
  const team = teamOn(temporal, { s3, api });
  const first = await team.worker('--concurrency 4');
  const started = team.machine({ 'p.yaml': pipelineOf(60) }).launch('start p.yaml --json');
  await until(() => api.bills.length >= 6);
  first.child.kill('SIGTERM');
  expect((await first.ended).code).toBe(0);
  expect(api.bills.length).toBeLessThan(60);
  expect(first.events().at(-1)).toMatchObject({ level: 'info', message: 'Worker stopped' });

  await team.worker();
  const { candidates, spent_usd } = JSON.parse((await started.ended).stdout);
  expect([candidates[0].passed, api.bills.length]).toEqual([60, 60]);
  expect(spent_usd).toBeCloseTo(
    api.bills.reduce((sum, { costUsd }) => sum + costUsd, 0),
    8,
  );
});

test('a run can be cancelled from another machine, but not behind the back of its cluster', async () => {
  const api = await answering({ latencyMs: 500 });
  const team = teamOn(temporal, { api });
  await team.worker('--concurrency 2');
  const started = team.machine({ 'p.yaml': pipelineOf(200) }).launch('start p.yaml');
  await until(() => api.bills.length > 0);
  const unaware = await team.machine().run('cancel', { TEMPORAL_ADDRESS: undefined });
  expect([unaware.code, unaware.stderr]).toEqual([2, expect.stringContaining(temporal.env.TEMPORAL_ADDRESS)]);
  expect((await team.machine().run('cancel')).stdout).toContain('is cancelled');
  expect((await started.ended).code).toBe(3);
  expect(await team.machine().query('SELECT count(*) AS n FROM calls')).toEqual([{ n: api.bills.length }]);
});

test('workers share one rate limit with few 429s', async () => {
  const api = await answering({ latencyMs: 100, limits: { requests: 3000, burstSeconds: 1 } });
  const team = teamOn(temporal, { api });
  const workers = await Promise.all([team.worker(), team.worker()]);
  const { data } = await team.machine({ 'p.yaml': pipelineOf(500) }).json('start p.yaml');
  expect(data.candidates[0].passed).toBe(500);
  for (const worker of workers) expect(worker.finished('generate')).not.toEqual([]);
  expect(api.messages.counts.throttled).toBeLessThan(100);
});

test('a worker runs a race, a batch, a night and a schedule', async () => {
  const [HAIKU, SONNET] = ['claude-haiku-4-5', 'claude-sonnet-5-6'];
  const replies = { [HAIKU]: 'no', [SONNET]: 'ok' };
  const api = await answering({ reply: ({ model }) => replies[model] ?? verdict(true), batchMs: 0 });
  const team = teamOn(temporal, { s3, api });
  const monitor = { traffic: 'logs/{date}.jsonl', grade: [{ type: 'llm-rubric', value: 'Is kind.' }] };
  const [before, yesterday] = [-1, 0].map((days) => addDays(dayBefore(new Date()), days));
  const laptop = team.machine({
    'p.yaml': pipelineOf(100, { generate: { models: [HAIKU, SONNET] }, select: { min_pass_rate: 0.9 }, monitor }),
    ...Object.fromEntries([before, yesterday].map((date) => [`logs/${date}.jsonl`, jsonl([{ output: date }])])),
  });
  await team.worker();

  const race = (await laptop.json('start p.yaml --early-stop')).data;
  expect([race.selected.model, race.calls]).toEqual([SONNET, api.bills.length]);
  expect(race.calls).toBeLessThan(200);
  const batch = (await laptop.json('start p.yaml --batch')).data;
  expect([batch.selected.model, batch.calls, api.bills.length]).toEqual([SONNET, 200 - race.calls, 200]);

  expect((await laptop.json(`monitor p.yaml --date ${before}`)).data).toMatchObject({ sampled: 1, passed: 1 });
  await laptop.run(['schedule', 'p.yaml', '--since', yesterday]);
  const graded = "SELECT output FROM results JOIN runs USING (run_id) WHERE kind = 'monitor' ORDER BY output";
  await until(() => api.bills.length === 202, 'the scheduled night');
  await until(async () => (await laptop.query(graded)).length === 2, 'its table');
  expect(await laptop.query(graded)).toEqual([{ output: before }, { output: yesterday }]);
  expect((await laptop.json('schedule p.yaml --remove')).data.removed).toBe(true);
});

test('a simulated run stays on this machine, even with a cluster', async () => {
  const api = await answering();
  const team = teamOn(temporal, { api });
  const worker = await team.worker();
  const { data } = await team.machine({ 'p.yaml': pipelineOf(3) }).json('start p.yaml --simulate');
  expect(data).toMatchObject({ status: 'complete', simulated: true });
  expect([api.bills, worker.finished('load')]).toEqual([[], []]);
});

test('a worker with another store is named as the fault, and the run can go on without it', async () => {
  const team = teamOn(temporal, { api: await answering() });
  const stray = await team.worker('', { EVALPIPE_STORE: folderWith() });
  const laptop = team.machine({ 'p.yaml': pipelineOf(3) });
  const broken = await laptop.run('start p.yaml');
  expect([broken.code, broken.stderr]).toEqual([3, expect.stringContaining('Give every worker this same store')]);
  expect((await laptop.json('status')).data.status).toBe('incomplete');

  stray.child.kill('SIGTERM');
  await Promise.all([stray.ended, team.worker()]);
  expect((await laptop.json('resume')).data.candidates[0].passed).toBe(3);
});

test.skipIf(!WEED)('a run waits out an outage of its bucket', async () => {
  const [api, relay] = await Promise.all([answering({ latencyMs: 200 }), relayTo(s3.port)]);
  onTestFinished(relay.close);
  const team = teamOn(temporal, { s3, api });
  const worker = await team.worker('--concurrency 8', { AWS_ENDPOINT_URL_S3: relay.url });
  const started = team.machine({ 'p.yaml': pipelineOf(100) }).launch('start p.yaml --json');
  await until(() => api.bills.length >= 20);
  relay.isDown = true;
  await until(() => worker.events().some(({ attempt }) => attempt > 1), 'a second attempt to fail');
  relay.isDown = false;
  const { code, stdout } = await started.ended;
  expect([code, JSON.parse(stdout).candidates[0].passed]).toEqual([0, 100]);
});
