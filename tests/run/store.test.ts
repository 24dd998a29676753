import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test, vi } from 'vitest';
import { csvReport } from '../../lib/reports/csv.ts';
import { readBacklog } from '../../lib/run/backlog.ts';
import { keys } from '../../lib/store/layout.ts';
import { prune } from '../../lib/store/prune.ts';
import { listRuns, readShard } from '../../lib/store/runs.ts';
import { saveRun } from '../../lib/store/save-run.ts';
import { writeJson } from '../../lib/store/store.ts';
import { pipelineOf, project, simulator } from '../support/cli.ts';
import { workerWith } from '../support/in-process.ts';

const given = (outputs) => ({ dataset: { cases: outputs.map((output) => ({ output })) }, grade: pipelineOf(0).grade });

test('a run too large to sort at once is exported whole and in order', async () => {
  const ids = ['f', 'b', 'e', 'a', 'd', 'c'];
  const generate = { prompts: { one: '1', two: '2' }, models: ['echo'] };
  const { store, start } = workerWith({
    'p.yaml': pipelineOf(0, { dataset: { file: 'cases.jsonl' }, generate }),
    'cases.jsonl': ids.map((id) => JSON.stringify({ id, page: id.repeat(4_000_000) })).join('\n'),
  });
  const { run, summary } = await start();
  const rows = [];
  for await (const line of csvReport({ store, run, summary })) rows.push(...parse(line.replace(/(\w)\1{999}/g, '')));
  expect(rows.slice(1).map((row) => row[3] + row[2])).toEqual(
    ['one', 'two'].flatMap((name) => ids.map((id) => name + id)),
  );
});

test('a run left running on a cluster is pruned by age, once it has long been silent', async () => {
  const { store, start } = workerWith({ 'p.yaml': given(['ok']) });
  const { run } = await start();
  const longAgo = new Date(Date.now() - 40 * 86_400_000);
  await saveRun(store, { ...run, owner: null, startedAt: longAgo.toISOString() });
  const pruning = { runIds: [], olderThanDays: 30, dryRun: false };
  expect((await prune(store, pruning)).runs).toEqual([]);

  for (const { key } of await store.files(keys.run(run.id))) utimesSync(join(store.localFolder, key), longAgo, longAgo);
  expect((await prune(store, pruning)).runs).toEqual([run.id]);
});

test("a run's damaged record is named, with the way out", async () => {
  const { store, start } = workerWith({ 'p.yaml': given(['ok']) });
  const { run } = await start();
  await store.write(keys.record(run.id), '');
  await expect(listRuns(store)).rejects.toThrow(new RegExp(`run.json in .* is damaged.* delete runs/${run.id}\\.$`));
});

test.for(['results', 'grades', 'calls'])('a %s table that a power cut emptied is made again', async (table) => {
  const api = await simulator({ reply: () => 'ok' });
  const { store, start, resume } = workerWith({ 'p.yaml': pipelineOf(3) }, api.env);
  const { run } = await start();
  await store.write(keys.tablePart(run.id, table, 0), '');
  expect((await resume(run)).summary).toMatchObject({ calls: 3, candidates: [{ passed: 3 }] });
  expect(api.bills).toHaveLength(3);
});

test('outputs that came with the cases are called so in the decision', async () => {
  const { start } = workerWith({ 'p.yaml': given(['ok', 'no']) });
  expect((await start({ overrides: { minPassRate: 0.5 } })).summary.decision).toMatch(
    /^the given output meets the bar/,
  );
  expect((await start()).summary.decision).toContain('The pass rate is 50%');
});

test('resuming reads no shard and no journal that is finished', async () => {
  const { store, start } = workerWith({ 'p.yaml': given(Array.from({ length: 100 }, (_, at) => `${at}`)) });
  const { run } = await start();
  const last = run.shards - 1;
  for (const key of [keys.journal(run.id, last), keys.tally(run.id, last)]) await store.remove(key);
  const reads = [vi.spyOn(store, 'read'), vi.spyOn(store, 'readAll')];
  expect((await readBacklog(store, { ...run, session: 2 })).shards).toMatchObject([{ shard: last }]);
  expect(reads.flatMap(({ mock }) => mock.calls.flat()).filter((key) => /shards\/|journal/.test(key))).toEqual([]);
});

test('a run with more shards than one workflow takes goes on in another, to the end', async () => {
  const api = await simulator({ reply: () => 'ok' });
  const { folder, store, start } = workerWith({ 'p.yaml': pipelineOf(1) }, api.env);
  const { run } = await start();
  // Shards of one result stand in for those of 500, of which it would take over 100,000 results.
  const [item] = await readShard(store, run.id, 0);
  const shards = Array(203).fill({ results: 1, bytes: 100 });
  for (let shard = 1; shard < shards.length; shard += 1)
    await writeJson(store, keys.shard(run.id, shard), [{ ...item, id: `c${shard}` }]);
  await writeJson(store, keys.shardIndex(run.id), { shards, resultsByCandidate: [203] });
  await saveRun(store, { ...run, status: 'incomplete', cases: 203, results: 203, shards: 203 });

  const { data } = await project().json(['resume', '--store', join(folder, '.evalpipe')], api.env);
  expect(data).toMatchObject({ status: 'complete', calls: 1, candidates: [{ passed: 203 }] });
});
