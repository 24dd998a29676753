import { expect, onTestFinished, test } from 'vitest';
import { Halt } from '../../lib/claude/halt.ts';
import { loadPipeline } from '../../lib/pipeline/load.ts';
import { generateStage } from '../../lib/run/generate.ts';
import { gradeStage } from '../../lib/run/grade.ts';
import { Scopes } from '../../lib/run/scopes.ts';
import { workOnShard } from '../../lib/run/shard-work.ts';
import { createRun } from '../../lib/store/create-run.ts';
import { FolderStore } from '../../lib/store/folder-store.ts';
import { readTallies } from '../../lib/store/tally.ts';
import { withViews } from '../../lib/store/views.ts';
import { pipelineOf, until } from '../support/cli.ts';
import { folderWith } from '../support/folder.ts';

/** Freezes just as it is about to change a table, after its last look for a successor. */
class StallingStore extends FolderStore {
  stalled = [];

  async remove(key) {
    if (this.stalled) await new Promise((wake) => this.stalled.push(wake));
    return super.remove(key);
  }

  wake() {
    for (const wake of this.stalled) wake();
    this.stalled = undefined;
  }
}

test("a worker that stalls while writing its tables does not leave them over its successor's", async () => {
  const folder = folderWith({ 'p.yaml': pipelineOf(5) });
  const [store, stalling] = [new FolderStore(`${folder}/store`), new StallingStore(`${folder}/store`)];
  const { plan, cases, hooks } = await loadPipeline(`${folder}/p.yaml`, { overrides: {}, warn: () => {} });
  onTestFinished(() => hooks.close());
  const settings = { batch: false, smoke: false, earlyStop: false, reuse: true, budgetUsd: null, concurrency: null };
  const run = await createRun(store, { kind: 'start', simulated: true, settings, plan, cases });
  const attempt = (view, stage) => {
    const scopes = new Scopes(view, {});
    const task = { runId: run.id, shard: 0, ceiling: null };
    return scopes.use(run.id, (scope) => workOnShard(scope, stage, task, new Halt())).finally(() => scopes.close());
  };

  const stale = attempt(stalling, gradeStage);
  await until(() => stalling.stalled.length > 0);
  await attempt(store, generateStage);
  await attempt(store, gradeStage);
  stalling.wake();
  await stale;

  const rows = await withViews(store, [run], ['results'], (database) => database.rows('SELECT case_id FROM results'));
  expect(rows.map((row) => row.case_id)).toEqual(['c0', 'c1', 'c2', 'c3', 'c4']);
  expect((await readTallies(store, run.id)).get(0)).toMatchObject({ done: 5, calls: 5 });
});
