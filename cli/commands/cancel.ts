import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../../engine/connect.ts';
import { loadSummary } from '../../lib/analysis/summary.ts';
import { readOpenBatches } from '../../lib/claude/batch/records.ts';
import { describeBill } from '../../lib/reports/notes.ts';
import { openStore } from '../../lib/store/open.ts';
import { isUnderWay, readRun } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import { CANCELLED } from '../../schemas/workflow.ts';
import { driveRun } from '../driving/drive-run.ts';
import { isBeingServed } from '../driving/liveness.ts';
import { withEngine } from '../driving/session.ts';
import { nextSteps } from '../ending/next-steps.ts';
import type { StoreOptions } from '../options.ts';
import { print, tell } from '../output.ts';
import { runToCancel } from '../settings/open-run.ts';

export default async function cancel(prefix: string | undefined, options: StoreOptions): Promise<void> {
  const store = await openStore(options.store);
  const run = await runToCancel(store, prefix);
  const hasOpenBatches = (await readOpenBatches(store, run.id)).length > 0;
  if (run.status !== 'running' && !hasOpenBatches) return print(`Run ${run.id} has already ended.`);

  if (await isBeingServed(store, run)) await withEngine(store, (engine) => cancelWorkflow(engine, store, run.id));
  // Its command has died or given up, but its batches may still be running.
  else await driveRun(store, run, { stop: CANCELLED });

  const ended = await readRun(store, run.id);
  const summary = await loadSummary(store, ended);
  print(`Run ${run.id} ${summary.status === 'complete' ? 'finished first' : 'is cancelled'}. ${describeBill(summary)}`);
  for (const step of await nextSteps(store, ended, summary)) tell(step);
}

async function cancelWorkflow({ client }: Engine, store: Store, runId: string): Promise<void> {
  tell('Stopping. Waiting for the replies that are already paid for.');
  while (isUnderWay(await readRun(store, runId))) {
    // Asked again each time, since the workflow of a run that has only just begun may not exist yet.
    await Promise.allSettled([client.workflow.getHandle(runId).cancel(), sleep(200)]);
  }
}
