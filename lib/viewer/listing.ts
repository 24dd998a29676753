import pLimit from 'p-limit';
import type { Run } from '../../schemas/run.ts';
import type { Summary } from '../../schemas/summary.ts';
import type { Leader, RunListing, RunOverview } from '../../schemas/viewer.ts';
import { readSummary } from '../analysis/summary.ts';
import { readProgress } from '../store/progress.ts';
import { isUnderWay, listRuns, readPlan, statusOf } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { leaderAt } from './leader.ts';

export async function listAll(store: Store): Promise<RunListing[]> {
  return pLimit(32).map(await listRuns(store), async (run) => listingOf(store, run, await readSummary(store, run)));
}

export async function overviewOf(store: Store, run: Run, summary: Summary): Promise<RunOverview> {
  const { description } = await readPlan(store, run.id);
  return { listing: await listingOf(store, run, summary), description, cases: run.cases, summary };
}

async function listingOf(store: Store, run: Run, summary: Summary | undefined): Promise<RunListing> {
  const { done, spentUsd } =
    summary && run.status === 'complete'
      ? { done: run.results, spentUsd: summary.spent_usd }
      : await readProgress(store, run.id);
  return {
    id: run.id,
    pipeline: run.pipeline,
    kind: run.kind,
    simulated: run.simulated,
    status: statusOf(run),
    startedAt: run.startedAt,
    smoke: run.settings.smoke,
    results: run.results,
    done,
    spentUsd,
    temporalUrl: isUnderWay(run) ? run.temporalUrl : null,
    gate: summary?.gate ?? null,
    minPassRate: summary?.min_pass_rate ?? null,
    leader: summary ? leaderOf(summary) : null,
  };
}

function leaderOf(summary: Summary): Leader | null {
  const leader = summary.candidates[leaderAt(summary)];
  if (!leader || leader.pass_rate === null) return null;
  const { prompt, model, pass_rate, ci_low, ci_high, cost_per_success_usd } = leader;
  return { prompt, model, pass_rate, ci_low, ci_high, cost_per_success_usd, won: summary.selected !== null };
}
