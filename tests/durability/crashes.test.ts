import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../../lib/processes.ts';
import { FolderStore } from '../../lib/store/folder-store.ts';
import { keys } from '../../lib/store/layout.ts';
import { pipelineOf, project, simulator, until } from '../support/cli.ts';
import { serverOf } from '../support/engine.ts';
import { boughtTwice, expectEachResultOnce, judgedPipeline, passingReply } from '../support/ledger.ts';
import { seeded } from '../support/random.ts';

const CASES = 100;
const IN_FLIGHT = 4;

const storeOf = ({ folder }) => join(folder, '.evalpipe');

async function killServer(work) {
  const { pid } = serverOf(work);
  process.kill(pid, 'SIGKILL');
  await until(() => !isAlive(pid));
}

function deleteDatabase(work) {
  for (const name of readdirSync(storeOf(work))) if (name.startsWith('temporal.db')) rmSync(join(storeOf(work), name));
}

function tearJournals(work) {
  const journals = readdirSync(storeOf(work), { recursive: true }).filter((path) => path.endsWith('.jsonl'));
  expect(journals).not.toEqual([]);
  for (const path of journals) appendFileSync(join(storeOf(work), path), '{"type":"reply","callId":"to');
}

/** As a power cut can. */
function emptyUnsyncedFiles(work) {
  const isUnsynced = (path) => /server\.json$|\b(replies|tallies|results|grades|calls)\/.*\./.test(path);
  for (const path of readdirSync(storeOf(work), { recursive: true }).filter(isUnsynced))
    truncateSync(join(storeOf(work), path));
}

async function setUp(options) {
  const api = await simulator({ reply: passingReply, latencyMs: 15, ...options });
  return { api, work: project({ 'p.yaml': judgedPipeline(CASES) }, api.env) };
}

test.for([1, 2])(
  'kill -9 at random points, with worse each time, re-buys only calls in flight (seed %i)',
  async (seed) => {
    const random = seeded(seed);
    const { api, work } = await setUp();
    const harms = [[], [killServer], [killServer, deleteDatabase, tearJournals, emptyUnsyncedFiles]];

    for (const [at, harm] of harms.entries()) {
      const killAt = api.bills.length + 1 + Math.floor(random() * 55);
      const { child, ended } = work.launch(at === 0 ? `start p.yaml --concurrency ${IN_FLIGHT}` : 'resume');
      await until(() => api.bills.length >= killAt);
      child.kill('SIGKILL');
      await ended;
      for (const doHarm of harm) await doHarm(work);
      work.write({ 'p.yaml': 'edited: and broken' });
    }
    const unfinished = await work.run('report');
    expect(unfinished.stdout).toContain('the run is unfinished');
    expect(unfinished.stderr).toContain('evalpipe resume');
    expect((await work.run(['query', 'FROM results'])).stderr).toContain('unfinished');

    const { code, data } = await work.json('resume');
    expect(code).toBe(0);
    expect(data.calls).toBe(CASES * 2);
    expect(boughtTwice(api)).toBeLessThanOrEqual(IN_FLIGHT * harms.length);
    await expectEachResultOnce(work, CASES);
    const once = new Map(api.bills.map(({ text, costUsd }) => [text, costUsd]));
    expect(data.spent_usd).toBeCloseTo(
      [...once.values()].reduce((sum, usd) => sum + usd),
      9,
    );
  },
);

test('a run outlives its Temporal server, and buys nothing twice', async () => {
  const { api, work } = await setUp();
  const { ended } = work.launch(`start p.yaml --concurrency ${IN_FLIGHT}`);
  await until(() => api.bills.length >= 40);
  await killServer(work);
  expect((await ended).code).toBe(0);
  expect(api.bills).toHaveLength(CASES * 2);
  await expectEachResultOnce(work, CASES);
});

test.for([1, 2])('kill -9 at random points of a batch run buys nothing twice (seed %i)', async (seed) => {
  const random = seeded(seed);
  const { api, work } = await setUp({ batchMs: 300 });
  for (const batches of [1, 2]) {
    const { child, ended } = work.launch(batches === 1 ? 'start p.yaml --batch' : 'resume');
    await until(() => api.batches.all.length === batches);
    setTimeout(() => child.kill('SIGKILL'), random() * 1000);
    await ended;
    await killServer(work);
    if (random() < 0.5) deleteDatabase(work);
  }
  const { code, data } = await work.json('resume');
  expect(code).toBe(0);
  expect(api.batches.all).toHaveLength(2);
  expect(data.spent_usd).toBeCloseTo(api.model.billedUsd, 9);
  await expectEachResultOnce(work, CASES);
});

test('a kill between the API accepting a batch and its id being recorded does not pay twice', async () => {
  const { api, work } = await setUp();
  const { child, ended } = work.launch('start p.yaml --batch');
  api.options.batchFault = (action) => (action === 'create' && child.kill('SIGKILL') ? 'cut' : undefined);
  await ended;
  api.options.batchFault = undefined;
  expect((await work.run('resume')).code).toBe(0);
  expect(api.batches.all.map(({ items }) => items.length)).toEqual([CASES, CASES]);
});

test.runIf(process.platform === 'linux')(
  'a full disk stops the spending at once, and resume finishes the run',
  async () => {
    const { api, work } = await setUp();
    // Once the run is under way, no file of the command's may grow past its next few lines.
    const NODE_OPTIONS = `--import="data:text/javascript,process.on('SIGXFSZ',()=>{})"`;
    const { child, ended } = work.launch(`start p.yaml --concurrency ${IN_FLIGHT}`, { NODE_OPTIONS });
    await until(() => api.bills.length >= 10);
    execFileSync('prlimit', ['--pid', String(child.pid), '--fsize=9000']);
    const { code, stdout, stderr } = await ended;
    expect(code).toBe(3);
    expect(stdout + stderr).toContain('EFBIG');
    expect(api.bills.length).toBeLessThan(CASES);

    expect((await work.run('resume')).code).toBe(0);
    expect(boughtTwice(api)).toBeLessThanOrEqual(IN_FLIGHT);
    await expectEachResultOnce(work, CASES);
  },
);

test('Ctrl-C stops spending, keeps the replies in flight, and says how to go on', async () => {
  const { api, work } = await setUp({ latencyMs: 300 });
  const { child, ended } = work.launch(`start p.yaml --concurrency ${IN_FLIGHT}`);
  await until(() => api.bills.length >= 6);
  const billedBefore = api.bills.length;
  child.kill('SIGINT');
  const { code, stderr } = await ended;
  expect(code).toBe(3);
  expect(stderr).toContain('evalpipe resume');
  expect(api.bills.length).toBeLessThanOrEqual(billedBefore + IN_FLIGHT);

  api.options.latencyMs = 0;
  expect((await work.run('resume')).code).toBe(0);
  expect(api.bills).toHaveLength(CASES * 2);
});

test('a detached run outlives its command, and can be watched, cancelled and resumed', async () => {
  const { api, work } = await setUp({ latencyMs: 500 });
  const { data: started } = await work.json('start p.yaml --detach --concurrency 2');
  await until(() => api.bills.length >= 4);
  expect((await work.json('status')).data).toMatchObject({ run_id: started.run_id, status: 'running', results: CASES });
  expect(await work.run('resume')).toMatchObject({ code: 2, stderr: expect.stringContaining('still going') });

  expect((await work.run('cancel')).stderr).toContain('evalpipe resume');
  expect((await work.json('report')).data).toMatchObject({ stop: { cause: 'cancelled' }, calls: api.bills.length });

  api.options.latencyMs = 0;
  await work.run('resume --detach');
  expect(await work.json('status --follow')).toMatchObject({ code: 0, data: { status: 'complete' } });
  expect(api.bills).toHaveLength(CASES * 2);
});

test('replies that a crash took from the journal, as it can in a bucket, are put back and stay on the bill', async () => {
  const api = await simulator({ reply: () => 'ok' });
  const work = project({ 'p.yaml': pipelineOf(20) }, api.env);
  const { child, ended } = work.launch('start p.yaml --concurrency 1');
  api.options.fault = () => (api.bills.length === 10 && child.kill('SIGKILL') ? 'drop' : undefined);
  await ended;
  api.options.fault = undefined;
  const store = new FolderStore(join(work.folder, '.evalpipe'));
  const [runId] = await store.children('runs');
  await store.remove(keys.journals(runId));

  const { data } = await work.json('resume');
  expect(api.bills).toHaveLength(20);
  expect(data).toMatchObject({ calls: 20, reused_calls: 0, spent_usd: expect.closeTo(api.model.billedUsd, 9) });
});
