import type { WorkflowHandle } from '@temporalio/client';
import type { Run } from '../../schemas/run.ts';
import type { WorkflowStatus } from '../../schemas/workflow.ts';
import { ProgressLine } from './progress-line.ts';
import type { Session } from './session.ts';
import { cancelOnSignals, type Interruptible } from './signals.ts';

const REDRAW_MS = process.stderr.isTTY ? 100 : 1000;

/** With nothing to show yet, the first answer is worth asking for early. */
const EAGER_ASK_MS = 100;

/** What the progress line is about. */
export interface Shown {
  run: Run;
  /** In place of the time left. */
  activity?: string;
}

interface Attendance extends Interruptible {
  /** Until the workflow has said what it is doing. */
  first?: Shown;
  show(status: WorkflowStatus, line: ProgressLine): Shown | undefined | Promise<Shown | undefined>;
}

/** Stays with a workflow until it ends, drawing its progress and passing on Ctrl-C. A cancelled one has no result. */
export async function attend<T>(
  session: Session,
  handle: WorkflowHandle,
  attendance: Attendance,
): Promise<T | undefined> {
  const { worker, board } = session;
  const line = new ProgressLine();
  let shown = attendance.first;
  const restoreSignals = cancelOnSignals(session, handle, line, attendance);
  const redraw = setInterval(
    () => shown && line.update(shown.run, board.total(shown.run.id), shown.activity),
    REDRAW_MS,
  );
  try {
    const { followWorkflow } = await import('./follow.ts');
    const onStatus = async (status: WorkflowStatus): Promise<void> => {
      shown = (await attendance.show(status, line)) ?? shown;
      if (shown && !worker) await board.readStore(shown.run.id);
    };
    const following = followWorkflow<T>(handle, line, onStatus, shown ? undefined : EAGER_ASK_MS);
    return await Promise.race([following, ...(worker ? [worker.stopped.then(() => undefined)] : [])]);
  } finally {
    clearInterval(redraw);
    line.clear();
    restoreSignals();
  }
}
