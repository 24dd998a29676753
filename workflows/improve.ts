import { CancellationScope, executeChild, upsertMemo } from '@temporalio/workflow';
import type { Campaign, ImproveEnding, ImproveInput, ImproveResult } from '../schemas/improve.ts';
import type { Stop } from '../schemas/run.ts';
import { asCancelled, evaluate } from './evaluate.ts';
import { stage } from './stage.ts';
import { showStatus } from './status.ts';

/** Runs a prompt, then has it rewritten and tried until there is a reason to end. A cancel keeps what has been found. */
export async function improve(input: ImproveInput): Promise<ImproveResult> {
  const campaign: Campaign = { ...input, attempts: [] };
  const ending = await search(campaign).catch((error) => stoppedBy(asCancelled(error)));
  upsertMemo({ outcome: ending.outcome });
  return { ...ending, attempts: campaign.attempts };
}

async function search(campaign: Campaign): Promise<ImproveEnding> {
  await runTrial(campaign.baselineId, 'the original');
  while (true) {
    const ending = await stage('Take stock').takeStock(campaign);
    if (ending) return ending;

    const name = `rewrite ${campaign.attempts.length + 1}`;
    showStatus({ stage: `Writing ${name}` });
    const { value: attempt, stop } = await stage(`Write ${name}`)
      .rewrite(campaign)
      .finally(() => CancellationScope.nonCancellable(() => updateBill(campaign.baselineId)));
    if (attempt) campaign.attempts.push(attempt);
    if (stop) return stoppedBy(stop);
    if (!attempt?.run_id) continue;

    await runTrial(attempt.run_id, name);
    Object.assign(attempt, await stage(`Judge ${name}`).judgeTrial(campaign, attempt.run_id));
  }
}

async function runTrial(runId: string, name: string): Promise<void> {
  showStatus({ stage: `Trying ${name}`, runId });
  await executeChild(evaluate, { args: [{ runId }], workflowId: runId, staticSummary: `Try ${name}` });
}

/** The rewriter's calls are billed to the baseline, which had ended before them. */
async function updateBill(baselineId: string): Promise<void> {
  await stage("Add up the rewriter's calls").aggregate(baselineId);
  await stage("Update the baseline's bill").select(baselineId, null);
}

function stoppedBy(stop: Stop): ImproveEnding {
  return { outcome: 'stopped', stop };
}
