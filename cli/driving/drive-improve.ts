import { BrokenRun, messageOf } from '../../lib/errors.ts';
import { saveRun } from '../../lib/store/save-run.ts';
import type { ImproveInput, ImproveResult } from '../../schemas/improve.ts';
import type { Run } from '../../schemas/run.ts';
import { CANCELLED, type WorkflowStatus } from '../../schemas/workflow.ts';
import { tell } from '../output.ts';
import { followWorkflow } from './follow.ts';
import { ProgressLine } from './progress-line.ts';
import type { Session } from './session.ts';
import { cancelOnSignals } from './signals.ts';

const REDRAW_MS = 100;
const HOW_TO_GO_ON = 'Everything paid for is kept, and the same command will reuse it.';

/** Takes a baseline through the `improve` workflow, showing the progress of each trial. */
export async function driveImprove(session: Session, baseline: Run, input: ImproveInput): Promise<ImproveResult> {
  const { store, engine, worker, board } = session;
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

  const line = new ProgressLine();
  const restoreSignals = cancelOnSignals(session, handle, { line, usesBatches: false, howToGoOn: HOW_TO_GO_ON });
  let shown: Required<Pick<WorkflowStatus, 'stage' | 'runId'>> = { stage: 'Trying the original', runId: baseline.id };
  const redraw = setInterval(
    () => line.update(baseline, board.total(shown.runId), shown.stage.toLowerCase()),
    REDRAW_MS,
  );
  try {
    const following = followWorkflow<ImproveResult>(handle, line, async ({ stage, runId = shown.runId }) => {
      shown = { stage, runId };
      if (!worker) await board.readStore(runId);
    });
    const result = await Promise.race([following, ...(worker ? [worker.stopped] : [])]);
    return result ?? { outcome: 'stopped', stop: CANCELLED, attempts: [] };
  } catch (error) {
    throw new BrokenRun(`Improving broke off: ${messageOf(error)}\n${HOW_TO_GO_ON}`);
  } finally {
    clearInterval(redraw);
    line.clear();
    restoreSignals();
  }
}
