import { hostname } from 'node:os';
import type { WorkflowHandle } from '@temporalio/client';
import { EngineState } from '../../engine/state.ts';
import { loadSummary } from '../../lib/analysis/summary.ts';
import { BrokenRun, messageOf } from '../../lib/errors.ts';
import { keys } from '../../lib/store/layout.ts';
import { readRun } from '../../lib/store/runs.ts';
import { saveRun } from '../../lib/store/save-run.ts';
import type { Store } from '../../lib/store/store.ts';
import { count } from '../../lib/text.ts';
import type { Run, Stop } from '../../schemas/run.ts';
import type { Summary } from '../../schemas/summary.ts';
import type { EvaluateInput } from '../../schemas/workflow.ts';
import { howToResume } from '../ending/next-steps.ts';
import { tell, warn } from '../output.ts';
import { attend } from './attend.ts';
import { checkNotServed } from './liveness.ts';
import { openSession, type Session } from './session.ts';

export interface DriveOptions {
  /** One that is open already. It is left open. */
  session?: Session;
  stop?: Stop;
}

/** Takes a stored run through the `evaluate` workflow, showing its progress, until it is complete or stops. */
export async function driveRun(store: Store, run: Run, { session, stop }: DriveOptions = {}): Promise<Summary> {
  const open =
    session ?? (await openSession(store, { simulated: run.simulated, concurrency: run.settings.concurrency }));
  try {
    await evaluate(open, run, stop);
  } finally {
    if (!session) await open.close();
  }
  return loadSummary(store, await readRun(store, run.id));
}

/** Starts a stored run's workflow. */
export async function submitRun(
  session: Session,
  stored: Run,
  stop?: Stop,
): Promise<{ run: Run; handle: WorkflowHandle }> {
  const { engine, worker } = session;
  const run = await (engine.isEmbedded ? claimAlone : claim)(session, stored);
  if (!worker && run.settings.concurrency !== null)
    warn('--concurrency has no effect on a cluster. Give it to each `evalpipe worker`.');
  const handle = await engine.client.workflow.start('evaluate', {
    args: [{ runId: run.id, stop } satisfies EvaluateInput],
    workflowId: run.id,
    taskQueue: session.taskQueue,
    // Its worker died with the command that started it.
    workflowIdConflictPolicy: 'TERMINATE_EXISTING',
    staticSummary: `${run.pipeline}${run.simulated ? ' (simulated)' : ''}`,
    staticDetails: describeRun(run),
    memo: { pipeline: run.pipeline, simulated: run.simulated },
  });
  return { run, handle };
}

async function evaluate(session: Session, stored: Run, stop: Stop | undefined): Promise<void> {
  const { store, engine, worker, board } = session;
  const { hasFailed } = await import('./follow.ts');
  await board.readStore(stored.id);
  const { run, handle } = await submitRun(session, stored, stop);
  tell(`Run ${run.id}${run.simulated ? ' (simulated)' : ''}: ${describeRun(run)}`);
  if (!engine.isEmbedded) tell(`On the Temporal cluster at ${engine.address}, with the store ${store.location}`);
  if (run.temporalUrl) tell(run.temporalUrl);

  try {
    await attend(session, handle, {
      usesBatches: run.settings.batch,
      howToGoOn: () => howToResume(store, run),
      first: { run },
      show: ({ stage, progress }) => ({
        run,
        activity: /batch|racing/i.test(stage) ? [stage.toLowerCase(), progress].filter(Boolean).join(': ') : undefined,
      }),
    });
  } catch (error) {
    // A cluster's run has no owner whose death would show that it is over.
    if (!worker && hasFailed(error)) await recordFault(store, run.id, messageOf(error)).catch(() => {});
    throw new BrokenRun(`The run broke off: ${messageOf(error)}\n${howToResume(store, run)}`);
  }
}

/** Two commands given at once both find a stopped run, and would each buy the rest of it. */
function claimAlone(session: Session, run: Run): Promise<Run> {
  const { store } = session;
  return new EngineState(store.localFolder).exclusively(async () => {
    const current = await readRun(store, run.id);
    if (current.owner && current.owner.pid !== process.pid) await checkNotServed(store, current);
    return claim(session, run);
  });
}

async function claim({ store, engine, worker }: Session, run: Run): Promise<Run> {
  const owner = worker ? { host: hostname(), pid: process.pid } : null;
  const claimed: Run = {
    ...run,
    status: 'running',
    stop: null,
    endedAt: null,
    owner,
    cluster: worker || engine.isEmbedded ? undefined : engine.address,
    temporalUrl: engine.linkTo(run.id),
  };
  await saveRun(store, claimed);
  await store.remove(keys.summary(run.id));
  return claimed;
}

async function recordFault(store: Store, runId: string, message: string): Promise<void> {
  const ending = {
    status: 'incomplete',
    stop: { cause: 'fault', message },
    endedAt: new Date().toISOString(),
  } as const;
  await saveRun(store, { ...(await readRun(store, runId)), ...ending });
}

function describeRun({ results, cases, settings }: Run): string {
  return `${count(results, 'result')} from ${count(cases, 'case')}${settings.batch ? ', in batches' : ''}`;
}
