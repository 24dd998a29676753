import type { Comparisons } from '../../schemas/comparison.ts';
import type { Run } from '../../schemas/run.ts';
import type { Summary } from '../../schemas/summary.ts';
import type { KeptRun, Snapshot } from '../../schemas/viewer.ts';
import { loadSummary } from '../analysis/summary.ts';
import { readNights } from '../monitor/nights.ts';
import type { Store } from '../store/store.ts';
import { distributionsOf } from './distributions.ts';
import { comparisonsOf, failureMapOf } from './findings.ts';
import { leaderAt } from './leader.ts';
import { overviewOf } from './listing.ts';
import { OpenRun } from './open-run.ts';
import { sampleCases } from './sample.ts';

/** Compares each candidate with the leading one, and the run with `baseline`. */
export async function takeSnapshot(store: Store, run: Run, summary: Summary, baseline?: Run): Promise<Snapshot> {
  const comparisons: Snapshot['comparisons'] = [];
  const b = leaderAt(summary);
  for (const a of summary.candidates.keys()) {
    if (a !== b)
      comparisons.push([{ run: run.id, against: run.id, a, b }, await comparisonsOf(store, run, run, { a, b })]);
  }
  const changes = baseline && (await comparisonsOf(store, baseline, run, {}));
  if (changes) comparisons.push([{ run: run.id, against: baseline.id }, changes]);
  const { pipeline, simulated } = run;

  return {
    overview: await overviewOf(store, run, summary),
    ...(await inRun(store, run, async (open) => ({
      scores: await distributionsOf(open),
      ...(await sampleCases(open)),
    }))),
    failures: await failureMapOf(store, run),
    comparisons,
    baseline: changes ? await keepChanged(store, baseline, changes) : null,
    drift: run.kind === 'monitor' ? [{ pipeline, simulated, nights: await readNights(store, run) }] : [],
  };
}

async function keepChanged(store: Store, run: Run, { comparisons }: Comparisons): Promise<KeptRun> {
  const changed = new Set(comparisons.flatMap(({ fixed, broken }) => [...fixed, ...broken]));
  const { cases } = await inRun(store, run, (open) => sampleCases(open, changed));
  return { overview: await overviewOf(store, run, await loadSummary(store, run)), cases };
}

async function inRun<T>(store: Store, run: Run, work: (open: OpenRun) => Promise<T>): Promise<T> {
  const open = await OpenRun.open(store, run);
  return work(open).finally(() => open.close());
}
