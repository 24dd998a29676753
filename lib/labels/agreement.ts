import type { Calibration } from '../../schemas/calibration.ts';
import type { Grader } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import type { GraderSummary, MeasuredAgreement, Summary } from '../../schemas/summary.ts';
import { contentHash } from '../hash.ts';
import { readShard } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { addRecords, readRecords } from './files.ts';

/** A rubric may differ from case to case, so a judge is known by how it was set up for a run's first cases. */
const CASES_TO_KNOW_A_JUDGE_BY = 250;

interface Measurement extends MeasuredAgreement {
  grader: string;
  setups: string[];
}

/** Keeps each judge's agreement with the labels, for the reports of any run that has the same judge. */
export async function saveAgreement(store: Store, run: Run, { graders }: Calibration): Promise<void> {
  const measured = graders.flatMap(({ grader, judged, labels }) => (judged && labels ? [{ grader, ...labels }] : []));
  if (measured.length === 0) return;
  const written = await firstGraders(store, run);
  const records = measured.map(
    ({ grader, agreement, kappa, compared }): Measurement => ({
      grader,
      agreement,
      kappa,
      labels: compared,
      run_id: run.id,
      setups: setupsOf(grader, written),
    }),
  );
  await addRecords(store, run, 'agreement', records);
}

/** Adds the latest measured agreement of each judge. A new model, rubric or threshold makes it another judge. */
export async function withAgreement(store: Store, run: Run, summary: Summary): Promise<Summary> {
  const hasJudge = summary.candidates.some(({ graders }) => graders.some(({ judged }) => judged));
  const records = hasJudge ? await readRecords<Measurement>(store, run, 'agreement') : [];
  if (records.length === 0) return summary;

  const written = await firstGraders(store, run);
  const latest = new Map<string, MeasuredAgreement>();
  for (const name of new Set(records.map(({ grader }) => grader))) {
    const current = new Set(setupsOf(name, written));
    for (const { grader, setups, ...measured } of records) {
      if (grader === name && setups.some((setup) => current.has(setup))) latest.set(name, measured);
    }
  }
  const annotated = (grader: GraderSummary): GraderSummary =>
    latest.has(grader.grader) ? { ...grader, calibration: latest.get(grader.grader) } : grader;
  const candidates = summary.candidates.map((candidate) => ({
    ...candidate,
    graders: candidate.graders.map(annotated),
  }));
  return { ...summary, candidates };
}

async function firstGraders(store: Store, run: Run): Promise<Grader[]> {
  const byCase: Grader[][] = [];
  for (let shard = 0; shard < run.shards && byCase.length < CASES_TO_KNOW_A_JUDGE_BY; shard += 1) {
    byCase.push(...(await readShard(store, run.id, shard)).map(({ graders }) => graders));
  }
  return byCase.flat();
}

/** A judge inside a set is known by the whole set. */
function setupsOf(name: string, written: Grader[]): string[] {
  const own = written.filter((grader) => name === grader.name || name.startsWith(`${grader.name}.`));
  return [...new Set(own.map(({ weight, ...setup }) => contentHash(setup)))];
}
