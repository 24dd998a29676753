import {
  CancellationScope,
  CancelledFailure,
  continueAsNew,
  isCancellation,
  upsertMemo,
  workflowInfo,
} from '@temporalio/workflow';
import type { Ending, Stop } from '../schemas/run.ts';
import { CANCELLED, type EvaluateInput } from '../schemas/workflow.ts';
import { awaitBatches, submitBatches } from './batch.ts';
import { runRace } from './race.ts';
import { runShards } from './shards.ts';
import { stage } from './stage.ts';
import { showStatus } from './status.ts';

/** Load, generate, grade, aggregate, select. All that it knows comes from the store, so starting it again resumes the run. */
export async function evaluate({ runId, stop: stopFirst }: EvaluateInput): Promise<Ending> {
  const stop = stopFirst ?? (await fillInResults(runId).catch(asCancelled));
  const wasCancelled = CancellationScope.current().consideredCancelled;
  const ending = await CancellationScope.nonCancellable(() => windUp(runId, stop));
  if (wasCancelled) throw new CancelledFailure(ending.decision);
  return ending;
}

/** Live, one pass over the shards does it. In batches, a pass notes the calls that it lacks and the next one finds their replies. */
async function fillInResults(runId: string): Promise<Stop | null> {
  while (true) {
    if (workflowInfo().continueAsNewSuggested) await continueAsNew<typeof evaluate>({ runId });
    showStatus({ stage: 'Loading' });
    const backlog = await stage('Load the run').load(runId);
    if (backlog.isRace) return runRace(runId);
    if (backlog.hasOpenBatches) {
      const stop = await awaitBatches(runId, { cancel: false });
      if (stop) return stop;
      continue;
    }

    const { stop, waiting } = await runShards(runId, backlog);
    if (stop || (waiting === 0 && backlog.laterShards === 0)) return stop;
    if (waiting === 0) await continueAsNew<typeof evaluate>({ runId });
    const refusal = await submitBatches(runId);
    if (refusal) return refusal;
  }
}

async function windUp(runId: string, stop: Stop | null): Promise<Ending> {
  if (stop?.cause === 'cancelled') await awaitBatches(runId, { cancel: true });
  showStatus({ stage: 'Aggregating' });
  await stage('Aggregate the results').aggregate(runId);
  const ending = await stage('Select the winner').select(runId, stop);
  if (isNews(ending, stop)) await stage('Send the alert').sendAlert(runId);
  showStatus({ stage: 'Done', progress: ending.decision });
  // The UI can show a memo after the worker has gone, unlike the current details.
  upsertMemo({ decision: ending.decision });
  return ending;
}

/** A night with no data is news too, unless it was the team's own cancel or budget that cut it short. */
function isNews({ night }: Ending, stop: Stop | null): boolean {
  if (stop?.cause === 'cancelled') return false;
  return night === 'alert' || (night === 'no_data' && stop?.cause !== 'budget');
}

export function asCancelled(error: unknown): Stop {
  if (isCancellation(error)) return CANCELLED;
  throw error;
}
