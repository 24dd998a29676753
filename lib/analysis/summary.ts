import type { Run } from '../../schemas/run.ts';
import type { Summary } from '../../schemas/summary.ts';
import { withAgreement } from '../labels/agreement.ts';
import { isSameCandidate } from '../run/results.ts';
import { keys } from '../store/layout.ts';
import { readPlan } from '../store/runs.ts';
import { type Store, unlessDamaged, writeJson } from '../store/store.ts';

/** Writes what a run found, and its `candidates` table. */
export async function saveSummary(store: Store, summary: Summary): Promise<void> {
  const { writeTablePart } = await import('../store/parquet.ts');
  const { run_id, simulated, selected } = summary;
  const rows = summary.candidates.map((candidate) => ({
    ...candidate,
    run_id,
    simulated,
    selected: selected !== null && isSameCandidate(candidate, selected),
  }));
  await writeTablePart(store, { runId: run_id, table: 'candidates', shard: 0 }, rows);
  await writeJson(store, keys.summary(run_id), summary);
}

/** Undefined for a run that has not ended. */
export async function readSummary(store: Store, run: Run): Promise<Summary | undefined> {
  return unlessDamaged<Summary>(await store.read(keys.summary(run.id)));
}

/** What a run found or, if it has not ended, has found so far. */
export async function loadSummary(store: Store, run: Run): Promise<Summary> {
  return withAgreement(store, run, (await readSummary(store, run)) ?? (await summaryUpToNow(store, run)));
}

async function summaryUpToNow(store: Store, run: Run): Promise<Summary> {
  const [{ measureRun }, { decide }] = await Promise.all([import('./measure.ts'), import('./decide.ts')]);
  const plan = await readPlan(store, run.id);
  return decide(run, plan, await measureRun(store, run, plan));
}
