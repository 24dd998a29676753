import { hostname } from 'node:os';
import { expect, test } from 'vitest';
import { baselineAhead, findBaseline } from '../../cli/settings/baseline.ts';
import { runToCancel, runToFollow, runToResume } from '../../cli/settings/open-run.ts';
import { readRun } from '../../lib/store/runs.ts';
import { saveRun } from '../../lib/store/save-run.ts';
import { pipelineOf } from '../support/cli.ts';
import { workerWith } from '../support/in-process.ts';

/** A store with a run for each `kind status [pipeline]`, oldest first. */
async function storeWith(descriptions) {
  const { store, start } = workerWith({ 'p.yaml': pipelineOf(1, { generate: { models: ['echo'] } }) });
  const ids = [];
  for (const description of descriptions) {
    const [kind, status, pipeline = 'test'] = description.split(' ');
    const { run } = await start();
    await saveRun(store, { ...run, kind, status, pipeline, owner: { host: hostname(), pid: process.pid } });
    ids.push(run.id);
  }
  return { store, ids };
}

test.each([
  [['start complete', 'monitor running'], 1, 1],
  [['start running', 'start complete'], 0, 1],
  [['start complete', 'improve running'], 1, 0],
  [['start complete', 'monitor incomplete'], 1, 1],
  [['start incomplete', 'monitor incomplete'], 0, 0],
  [['start complete', 'monitor incomplete', 'monitor complete'], 0, 0],
  [['monitor complete', 'monitor complete'], 1, 1],
])('after %j, status and cancel take run %i and resume takes run %i', async (runs, going, stopped) => {
  const { store, ids } = await storeWith(runs);
  const found = await Promise.all([runToFollow, runToCancel, runToResume].map((find) => find(store, undefined)));
  expect(found.map(({ id }) => ids.indexOf(id))).toEqual([going, going, stopped]);
});

test('cancel does not guess between two runs under way', async () => {
  const { store, ids } = await storeWith(['start running', 'monitor running']);
  await expect(runToCancel(store, undefined)).rejects.toThrow(new RegExp(`cancel ${ids[1]}.*\\n.*cancel ${ids[0]}`));
  expect((await runToCancel(store, ids[0])).id).toBe(ids[0]);
});

test("a baseline of `previous` is the same pipeline's run before the one reported on", async () => {
  const { store, ids } = await storeWith(['start complete', 'start complete', 'start complete other', 'start running']);
  const [first, second, , last] = await Promise.all(ids.map((id) => readRun(store, id)));
  expect((await findBaseline(store, 'previous', second)).id).toBe(first.id);
  for (const name of ['previous', 'latest']) {
    const baselineOf = await baselineAhead(store, name, false);
    expect((await baselineOf(last)).id).toBe(second.id);
    expect(await baselineOf(first)).toBeUndefined();
  }
});
