import { randomUUID } from 'node:crypto';
import { ApplicationFailure } from '@temporalio/client';
import { BrokenRun, InputError, messageOf } from '../../lib/errors.ts';
import { slugOf } from '../../lib/monitor/nights.ts';
import { readRun } from '../../lib/store/runs.ts';
import { count } from '../../lib/text.ts';
import type { MonitorInput, NightEnding } from '../../schemas/monitor.ts';
import type { Run } from '../../schemas/run.ts';
import { howToResume } from '../ending/next-steps.ts';
import { tell } from '../output.ts';
import { attend, type Shown } from './attend.ts';
import type { Session } from './session.ts';

/** Takes one night through the `monitor` workflow, showing its progress. */
export async function driveNight(session: Session, pipeline: string, input: MonitorInput): Promise<NightEnding> {
  const { store, engine, worker } = session;
  const workflowId = `monitor-${slugOf(pipeline)}-${input.date}-${randomUUID().slice(0, 8)}`;
  const temporalUrl = engine.linkTo(workflowId) ?? undefined;
  const handle = await engine.client.workflow.start('monitor', {
    args: [{ ...input, isShared: !worker, temporalUrl } satisfies MonitorInput],
    workflowId,
    taskQueue: session.taskQueue,
    staticSummary: `Monitor ${pipeline}${input.simulated ? ' (simulated)' : ''}`,
  });
  if (temporalUrl) tell(temporalUrl);

  let run: Run | undefined;
  const howToGoOn = (): string => (run ? howToResume(store, run) : '');
  try {
    const ending = await attend<NightEnding>(session, handle, {
      usesBatches: input.settings.batch,
      howToGoOn,
      async show({ runId }, line): Promise<Shown | undefined> {
        if (!runId) return undefined;
        run ??= await readRun(store, runId);
        line.tellOnce(`Run ${run.id}: ${count(run.cases, 'sample')}${run.settings.batch ? ', in batches' : ''}`);
        return { run };
      },
    });
    if (!ending) throw new BrokenRun('It was cancelled before anything was paid for.');
    return ending;
  } catch (error) {
    if (!run && isRefusal(error)) throw new InputError(messageOf(error));
    throw new BrokenRun(`The night broke off: ${messageOf(error)}\n${howToGoOn()}`.trim());
  }
}

function isRefusal(error: unknown): boolean {
  if (error instanceof ApplicationFailure && error.type === 'InputError') return true;
  return error instanceof Error && isRefusal(error.cause);
}
