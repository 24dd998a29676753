import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApplicationFailure, type WorkflowHandle } from '@temporalio/client';
import { BrokenRun, InputError, messageOf } from '../../lib/errors.ts';
import { slugOf } from '../../lib/monitor/nights.ts';
import { readRun } from '../../lib/store/runs.ts';
import { count } from '../../lib/text.ts';
import { type MonitorInput, type NightEnding, RUN_QUERY } from '../../schemas/monitor.ts';
import type { Run } from '../../schemas/run.ts';
import { commandFor } from '../ending/next-steps.ts';
import { tell } from '../output.ts';
import { followWorkflow } from './follow.ts';
import { ProgressLine } from './progress-line.ts';
import type { Session } from './session.ts';
import { cancelOnSignals } from './signals.ts';

const REDRAW_MS = 200;

/** Takes one night through the `monitor` workflow, showing its progress. */
export async function driveNight(session: Session, pipeline: string, input: MonitorInput): Promise<NightEnding> {
  const { store, engine, worker, board } = session;
  const workflowId = `monitor-${slugOf(pipeline)}-${input.date}-${randomUUID().slice(0, 8)}`;
  const temporalUrl = engine.linkTo(workflowId) ?? undefined;
  const handle = await engine.client.workflow.start('monitor', {
    args: [{ ...input, isShared: !worker, temporalUrl } satisfies MonitorInput],
    workflowId,
    taskQueue: session.taskQueue,
    staticSummary: `Monitor ${pipeline}${input.simulated ? ' (simulated)' : ''}`,
  });
  if (temporalUrl) tell(temporalUrl);

  const line = new ProgressLine();
  let run: Run | undefined;
  const signalling = {
    line,
    usesBatches: input.settings.batch,
    get howToGoOn(): string {
      return run ? `Everything paid for is kept. To go on: ${commandFor('resume', store, run)}` : '';
    },
  };
  const restoreSignals = cancelOnSignals(session, handle, signalling);
  const ended = new AbortController();
  const showProgress = async (): Promise<void> => {
    run = await readRun(store, await runIdOf(handle, ended.signal));
    ended.signal.throwIfAborted();
    line.tellOnce(`Run ${run.id}: ${count(run.cases, 'sample')}${run.settings.batch ? ', in batches' : ''}`);
    while (true) {
      await sleep(REDRAW_MS, undefined, { signal: ended.signal });
      line.update(run, board.total(run.id));
    }
  };
  showProgress().catch(() => {});

  try {
    const following = followWorkflow<NightEnding>(handle, line, async () => {
      if (run && !worker) await board.readStore(run.id);
    });
    const ending = await Promise.race([following, ...(worker ? [worker.stopped] : [])]);
    if (!ending) throw new BrokenRun('It was cancelled before anything was paid for.');
    return ending;
  } catch (error) {
    if (!run && isRefusal(error)) throw new InputError(messageOf(error));
    throw new BrokenRun(`The night broke off: ${messageOf(error)}\n${signalling.howToGoOn}`.trim());
  } finally {
    ended.abort();
    line.clear();
    restoreSignals();
  }
}

/** The query is unknown to the workflow until its sample is drawn. */
async function runIdOf(handle: WorkflowHandle, signal: AbortSignal): Promise<string> {
  while (true) {
    await sleep(REDRAW_MS, undefined, { signal });
    const runId = await handle.query<string | null>(RUN_QUERY).catch(() => null);
    if (runId) return runId;
  }
}

function isRefusal(error: unknown): boolean {
  if (error instanceof ApplicationFailure && error.type === 'InputError') return true;
  return error instanceof Error && isRefusal(error.cause);
}
