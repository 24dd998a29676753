import { continueAsNew, workflowInfo } from '@temporalio/workflow';
import type { Stop } from '../schemas/run.ts';
import type { EvaluateInput } from '../schemas/workflow.ts';
import { runShards } from './shards.ts';
import { stage } from './stage.ts';

/** Runs the candidates a round at a time, until each has either finished or been stopped. */
export async function runRace(runId: string): Promise<Stop | null> {
  while (true) {
    const round = await stage('Referee the race').referee(runId);
    if (round.shards.length === 0) return null;
    const { stop } = await runShards(runId, round, { stage: 'Racing', progress: round.standings });
    if (stop) return stop;
    if (round.laterShards > 0 || workflowInfo().continueAsNewSuggested)
      await continueAsNew({ runId } satisfies EvaluateInput);
  }
}
