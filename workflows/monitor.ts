import { CancellationScope, executeChild, isCancellation, upsertMemo, workflowInfo } from '@temporalio/workflow';
import type { MonitorInput, NightEnding } from '../schemas/monitor.ts';
import { CANCELLED, type EvaluateInput } from '../schemas/workflow.ts';
import { evaluate } from './evaluate.ts';
import { stage } from './stage.ts';
import { showStatus } from './status.ts';

/** Samples a day's traffic into a run, and grades it. `evaluate` stores the night and alerts, so that `resume` does too. */
export async function monitor(input: MonitorInput): Promise<NightEnding> {
  showStatus({ stage: 'Sampling the traffic' });
  const { pipeline, date, runId } = await stage('Sample the traffic').sampleNight(input, dueTime());
  const { file, simulated } = input;
  const ending: NightEnding = { date, runId, status: 'no_data' };
  if (runId === null) {
    ending.delivery = await stage('Tell of the empty night').sendEmptyNight(file, { pipeline, simulated, date });
  } else {
    showStatus({ stage: 'Grading the sample', progress: date, runId });
    ending.status = await grade(runId, `${pipeline}, ${date}${simulated ? ' (simulated)' : ''}`);
  }
  showStatus({ stage: 'Done', progress: `${date}: ${ending.status}` });
  upsertMemo({ pipeline, date, status: ending.status });
  return ending;
}

/** A night that is caught up late still covers the day that it was scheduled for. */
function dueTime(): { atMs: number; isScheduled: boolean } {
  const { typedSearchAttributes, startTime } = workflowInfo();
  const scheduled = typedSearchAttributes.get({ name: 'TemporalScheduledStartTime', type: 'DATETIME' });
  return { atMs: (scheduled ?? startTime).getTime(), isScheduled: scheduled !== undefined };
}

async function grade(runId: string, staticSummary: string): Promise<NightEnding['status']> {
  const run = async (input: EvaluateInput): Promise<NightEnding['status']> =>
    (await executeChild(evaluate, { args: [input], workflowId: runId, staticSummary })).night ?? 'no_data';
  try {
    if (!CancellationScope.current().consideredCancelled) return await run({ runId });
    // The cancel came as the sampling ended. Its run must still be wound up.
    await CancellationScope.nonCancellable(() => run({ runId, stop: CANCELLED }));
  } catch (error) {
    if (!isCancellation(error)) throw error;
  }
  return 'cancelled';
}
