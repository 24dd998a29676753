import { setTimeout as sleep } from 'node:timers/promises';
import { loadSummary } from '../../lib/analysis/summary.ts';
import { openStore } from '../../lib/store/open.ts';
import { readProgress } from '../../lib/store/progress.ts';
import { isUnderWay, readRun, statusOf } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import { oneLine } from '../../lib/text.ts';
import type { Run } from '../../schemas/run.ts';
import { describeProgress, ProgressLine } from '../driving/progress-line.ts';
import { conclude } from '../ending/conclude.ts';
import { commandFor } from '../ending/next-steps.ts';
import type { ReportingOptions } from '../options.ts';
import { print, printJson, tell } from '../output.ts';
import { runToFollow } from '../settings/open-run.ts';

export default async function status(
  prefix: string | undefined,
  options: ReportingOptions & { follow?: boolean },
): Promise<void> {
  const store = await openStore(options.store);
  const run = await runToFollow(store, prefix);
  if (options.follow ?? (process.stdout.isTTY && !options.json && isUnderWay(run))) {
    return conclude(store, await loadSummary(store, await follow(store, run)), options);
  }

  const tally = await readProgress(store, run.id);
  if (options.json) {
    const { id, pipeline, simulated, stop, results, temporalUrl } = run;
    const { done, passed, errors, spentUsd } = tally;
    const progress = { results, done, passed, errors, spent_usd: spentUsd };
    return printJson({
      run_id: id,
      pipeline,
      status: statusOf(run),
      stop,
      simulated,
      ...progress,
      temporal_url: temporalUrl,
    });
  }
  print(`${run.id} · ${oneLine(run.pipeline)} · ${statusOf(run)}\n${describeProgress(run, tally)}`);
  if (run.stop) tell(run.stop.message);
  if (isUnderWay(run) && run.temporalUrl) tell(run.temporalUrl);
  if (statusOf(run) === 'incomplete') tell(`To go on: ${commandFor('resume', store, run)}`);
}

async function follow(store: Store, { id }: Run): Promise<Run> {
  const line = new ProgressLine();
  for (; ; await sleep(500)) {
    const run = await readRun(store, id);
    if (!isUnderWay(run)) {
      line.clear();
      return run;
    }
    line.update(run, await readProgress(store, id));
  }
}
