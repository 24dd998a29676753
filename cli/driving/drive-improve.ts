import { BrokenRun, messageOf } from '../../lib/errors.ts';
import { saveRun } from '../../lib/store/save-run.ts';
import type { ImproveInput, ImproveResult } from '../../schemas/improve.ts';
import type { Run } from '../../schemas/run.ts';
import { CANCELLED } from '../../schemas/workflow.ts';
import { tell } from '../output.ts';
import { attend, type Shown } from './attend.ts';
import type { Session } from './session.ts';

const HOW_TO_GO_ON = 'Everything paid for is kept, and the same command will reuse it.';

/** Takes a baseline through the `improve` workflow, showing the progress of each trial. */
export async function driveImprove(session: Session, baseline: Run, input: ImproveInput): Promise<ImproveResult> {
  const { store, engine, worker } = session;
  await saveRun(store, { ...baseline, owner: worker ? baseline.owner : null, temporalUrl: engine.linkTo(baseline.id) });
  const handle = await engine.client.workflow.start('improve', {
    args: [input],
    workflowId: `improve-${baseline.id}`,
    taskQueue: session.taskQueue,
    staticSummary: `Improve ${baseline.pipeline}${baseline.simulated ? ' (simulated)' : ''}`,
    memo: { pipeline: baseline.pipeline, simulated: baseline.simulated },
  });
  const link = engine.linkTo(handle.workflowId);
  if (link) tell(link);

  // Every trial is of the baseline's size, and the line stays on one until the next begins.
  let trial = baseline;
  try {
    const result = await attend<ImproveResult>(session, handle, {
      usesBatches: false,
      howToGoOn: () => HOW_TO_GO_ON,
      first: { run: baseline, activity: 'trying the original' },
      show({ stage, runId }): Shown {
        if (runId) trial = { ...baseline, id: runId };
        return { run: trial, activity: stage.toLowerCase() };
      },
    });
    return result ?? { outcome: 'stopped', stop: CANCELLED, attempts: [] };
  } catch (error) {
    throw new BrokenRun(`Improving broke off: ${messageOf(error)}\n${HOW_TO_GO_ON}`);
  }
}
