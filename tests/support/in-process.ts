import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { decide } from '../../lib/analysis/decide.ts';
import { measureRun } from '../../lib/analysis/measure.ts';
import { collectBatch } from '../../lib/claude/batch/collect.ts';
import { pollBatches } from '../../lib/claude/batch/poll.ts';
import { submitWanted } from '../../lib/claude/batch/submit.ts';
import { Halt } from '../../lib/claude/halt.ts';
import { Interruption } from '../../lib/errors.ts';
import { saveHookFiles } from '../../lib/hooks/snapshot.ts';
import { loadPipeline } from '../../lib/pipeline/load.ts';
import { readBacklog } from '../../lib/run/backlog.ts';
import { generateStage } from '../../lib/run/generate.ts';
import { gradeStage } from '../../lib/run/grade.ts';
import { Scopes } from '../../lib/run/scopes.ts';
import { workOnShard } from '../../lib/run/shard-work.ts';
import { createRun } from '../../lib/store/create-run.ts';
import { FolderStore } from '../../lib/store/folder-store.ts';
import { readPlan } from '../../lib/store/runs.ts';
import { saveRun } from '../../lib/store/save-run.ts';
import { withViews } from '../../lib/store/views.ts';
import { folderWith, writeFiles } from './folder.ts';

const SETTINGS = { batch: false, smoke: false, earlyStop: false, reuse: true, budgetUsd: null, concurrency: null };

/** A worker that runs the first of `files` stage by stage, for tests that need no command and no Temporal. */
export function workerWith(files, env = {}) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const folder = folderWith(files);
  const store = new FolderStore(join(folder, '.evalpipe'));
  const scopes = new Scopes(store, {});
  onTestFinished(() => scopes.close().finally(vi.unstubAllEnvs));

  async function start({ simulated = false, overrides = {}, ...settings } = {}) {
    const warnings = [];
    const { plan, cases, hooks } = await loadPipeline(join(folder, Object.keys(files)[0]), {
      overrides: { ...overrides, batch: settings.batch },
      warn: (message) => warnings.push(message),
    });
    const beforeSaving = (runId) => saveHookFiles(store, runId, hooks);
    const about = { kind: 'start', simulated, settings: { ...SETTINGS, ...settings } };
    const run = await createRun(store, { ...about, plan, cases, beforeSaving }).finally(() => hooks.close());
    return { ...(await finish(run)), warnings };
  }

  async function resume(stopped, settings = {}) {
    const run = { ...stopped, session: stopped.session + 1, settings: { ...stopped.settings, ...settings } };
    await saveRun(store, run);
    return finish(run);
  }

  async function finish(run) {
    const plan = await readPlan(store, run.id);
    const halt = new Halt();
    await scopes
      .use(run.id, (scope) => fillIn(scope, halt))
      .catch((error) => {
        if (!(error instanceof Interruption)) throw error;
      });
    const stop = halt.reason ?? null;
    const summary = decide({ ...run, stop }, plan, await measureRun(store, run, plan));
    const query = (sql) => withViews(store, [run], ['results', 'calls'], (database) => database.rows(sql));
    return { run, summary, query, results: await query('FROM results ORDER BY case_id, prompt, model') };
  }
  return { folder, store, start, resume, write: (more) => writeFiles(folder, more) };
}

async function fillIn(scope, halt) {
  const { store, run, plan } = scope;
  const context = { ...scope, prices: plan.prices, halt };
  const ceiling = run.settings.budgetUsd && { usd: run.settings.budgetUsd / run.shards, isLast: true };
  while (true) {
    let waiting = 0;
    for (const { shard } of (await readBacklog(store, run)).shards) {
      for (const stage of [generateStage, gradeStage])
        waiting += (await workOnShard(scope, stage, { runId: run.id, shard, ceiling }, halt)).waiting;
    }
    if (halt.reason || waiting === 0) return;
    await submitWanted(context);
    for (const nonce of (await pollBatches(context, false)).ended) await collectBatch(context, nonce);
  }
}
