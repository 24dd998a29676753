import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { addDays, dayBefore } from '../../lib/monitor/dates.ts';
import { readNights } from '../../lib/monitor/nights.ts';
import { isAlive } from '../../lib/processes.ts';
import { FolderStore } from '../../lib/store/folder-store.ts';
import { pipelineOf, project, simulator, until } from '../support/cli.ts';
import { workflowsOf } from '../support/engine.ts';
import { jsonl, verdict } from './support.ts';

async function scheduled() {
  const api = await simulator({ reply: () => verdict(true) });
  const monitor = { traffic: 'logs/{date}.jsonl', grade: [{ type: 'llm-rubric', value: 'Is kind.' }] };
  const app = project({ 'p.yaml': pipelineOf(1, { monitor }) }, api.env);
  const store = new FolderStore(join(app.folder, '.evalpipe'));
  return {
    ...app,
    nights: () => readNights(store, { pipeline: 'test', simulated: false }),
    log: (date) => app.write({ [`logs/${date}.jsonl`]: jsonl([{ output: date }]) }),
    async completedDueTimes() {
      await sleep(200);
      return (await workflowsOf(app))
        .filter(({ status }) => status.name === 'COMPLETED')
        .flatMap(({ searchAttributes }) => searchAttributes.TemporalScheduledStartTime ?? []);
    },
    async up() {
      expect((await app.run('up')).code).toBe(0);
      const [lease] = (await store.children('engine/leases')).filter((name) => name.endsWith('.worker'));
      const pid = Number.parseInt(lease, 10);
      onTestFinished(() => void (isAlive(pid) && process.kill(pid, 'SIGKILL')));
    },
  };
}

test('a schedule fires, catches up on what it missed while Temporal was down, pauses, and is removed', async () => {
  const app = await scheduled();
  for (const days of [0, 1]) app.log(addDays(dayBefore(new Date()), days));
  const created = await app.json(['schedule', 'p.yaml', '--cron', '@every 5s']);
  expect(created.stderr).toContain('until `evalpipe up`');
  await app.up();
  await until(async () => (await app.nights()).length > 0, 'the first night');
  expect((await app.nights())[0]).toMatchObject({ status: 'warming_up', passed: 1 });

  await app.run('down');
  const downAt = Date.now();
  await sleep(6000);
  const upAt = Date.now();
  await app.up();
  const wasMissed = (dueAt) => dueAt > downAt && dueAt < upAt;
  await until(async () => (await app.completedDueTimes()).some(wasMissed), 'a night that was due while it was down');

  expect((await app.json('schedule p.yaml --pause')).data).toMatchObject({ paused: true, next_at: null });
  expect((await app.json('schedule p.yaml --at 3:30 --time-zone Asia/Tokyo')).data).toMatchObject({
    paused: true,
    cron: '30 3 * * *',
  });
  expect((await app.json('schedule test --unpause')).data.next_at).toMatch(/T18:30:00/);
  expect((await app.json('schedule')).data).toMatchObject([
    { pipeline: 'test', paused: false, time_zone: 'Asia/Tokyo' },
  ]);
  await app.run('schedule p.yaml --remove');
  expect((await app.json('schedule --list')).data).toEqual([]);
  expect((await app.run('down')).code).toBe(0);
});

test('late nights run one at a time, in order, each for the day that it was due, and a missing log is no data', async () => {
  const app = await scheduled();
  const zone = 'Pacific/Auckland';
  const days = [-3, -2, -1, 0].map((offset) => addDays(dayBefore(new Date(), zone), offset));
  for (const day of days.toSpliced(1, 1)) app.log(day);
  await app.run(`schedule p.yaml --at 00:00 --time-zone ${zone} --since ${days[0]}`);
  await app.up();
  await until(async () => (await app.nights()).length >= 4, 'four nights');
  expect((await app.run('down')).code).toBe(0);

  expect((await app.nights()).map(({ date, status }) => [date, status])).toEqual(
    days.map((day, at) => [day, at === 1 ? 'no_data' : 'warming_up']),
  );
  const runs = await app.query(
    'SELECT output, started_at >= lag(ended_at) OVER (ORDER BY started_at) AS waited FROM runs JOIN results USING (run_id) ORDER BY started_at',
  );
  expect(runs).toEqual(days.toSpliced(1, 1).map((output, at) => ({ output, waited: at === 0 ? null : true })));
});

test('a schedule that could not work is refused', async () => {
  const app = await scheduled();
  const faults = [
    ['p.yaml --simulate', 'real traffic'],
    ['p.yaml --cron nightly', 'Give --cron'],
    ['p.yaml --time-zone Mars', 'Give a zone'],
    ['p.yaml --pause', 'no schedule'],
  ];
  for (const [args, message] of faults)
    expect(await app.run(`schedule ${args}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
