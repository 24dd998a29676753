import type {
  Calibration,
  CorrectedRate,
  Disagreement,
  GraderCalibration,
  LabelAgreement,
} from '../../schemas/calibration.ts';
import type { Run } from '../../schemas/run.ts';
import type { GraderSummary, Summary } from '../../schemas/summary.ts';
import { readLabels } from '../labels/store.ts';
import { bestThreshold, cohensKappa, correctedRate } from '../statistics/agreement.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';
import { type AgainstCode, agreementOf, gradesOfLabelled, judgesAgainstCode, type LabelledGrade } from './agreement.ts';
import { tidy } from './figures.ts';
import { loadSummary } from './summary.ts';

/** How far a run's judges agree with the stored labels, and with its code graders. */
export async function calibrate(store: Store, run: Run): Promise<Calibration> {
  const [summary, labels] = await Promise.all([loadSummary(store, run), readLabels(store, run)]);
  const { judges, code } = sortGraders(summary.candidates.flatMap(({ graders }) => graders));
  return withViews(store, [run], ['results', 'grades'], async (database) => {
    const { outputs, grades } = await gradesOfLabelled(database, labels.all, judges);
    const againstCode: AgainstCode =
      judges.length > 0 && code.length > 0
        ? await judgesAgainstCode(database, code)
        : { tables: [], disagreements: [] };
    const graders = [...judges, ...(outputs > 0 ? code : [])].map((grader) => {
      const own = grades.filter((grade) => grade.grader === grader);
      return calibrateGrader({ grader, judged: judges.includes(grader) }, own, againstCode, summary);
    });
    return {
      run_id: run.id,
      pipeline: run.pipeline,
      simulated: run.simulated,
      labelled: outputs,
      graders,
      repeats: null,
    };
  });
}

/** A judge's criteria are not judges, and a set with a judge in it is not code. */
function sortGraders(graders: GraderSummary[]): Record<'judges' | 'code', string[]> {
  const namesOf = (keep: (grader: GraderSummary) => boolean): string[] =>
    [...new Set(graders.filter(keep).map(({ grader }) => grader))].sort();
  const judged = namesOf((grader) => grader.judged);
  const holdsJudge = (name: string): boolean => judged.some((judge) => judge === name || judge.startsWith(`${name}.`));
  return {
    judges: namesOf((grader) => grader.judged && !judged.includes(grader.parent ?? '')),
    code: namesOf(({ grader, parent }) => parent === null && !holdsJudge(grader)),
  };
}

function calibrateGrader(
  { grader, judged }: Pick<GraderCalibration, 'grader' | 'judged'>,
  grades: LabelledGrade[],
  againstCode: AgainstCode,
  summary: Summary,
): GraderCalibration {
  const labels = labelAgreement(grades);
  const tables = againstCode.tables.filter((table) => table.grader === grader);
  const together = tables.find(({ reference }) => reference === null);
  const code = together ? agreementOf(together) : null;
  const marks = grades.flatMap(({ score, label }) => (score === null ? [] : [{ score, passes: label === 'pass' }]));
  const givesMarks = grades.some(
    ({ status, score }) => status === 'scored' || (score !== null && score !== 0 && score !== 1),
  );
  return {
    grader,
    judged,
    against: labels ? 'labels' : code && 'code',
    agreement: (labels ?? code)?.agreement ?? null,
    kappa: (labels ?? code)?.kappa ?? null,
    labels,
    errors: grades.filter(({ status }) => status === 'error').length,
    code,
    code_graders: tables.flatMap((table) =>
      table.reference === null ? [] : [{ grader: table.reference, ...agreementOf(table) }],
    ),
    best_threshold: judged && givesMarks ? bestThreshold(marks) : null,
    corrected: judged && labels ? correctedRates(grader, labels, summary) : [],
    disagreements: [
      ...grades.flatMap(disagreementIn),
      ...againstCode.disagreements.filter((row) => row.grader === grader).map(({ grader, ...row }) => row),
    ],
    steadiness: null,
  };
}

function labelAgreement(grades: LabelledGrade[]): LabelAgreement | null {
  const cell = (status: string, label: string): number =>
    grades.filter((grade) => grade.status === status && grade.label === label).length;
  const agreement = agreementOf({
    both_pass: cell('pass', 'pass'),
    false_pass: cell('pass', 'fail'),
    false_fail: cell('fail', 'pass'),
    both_fail: cell('fail', 'fail'),
  });
  if (agreement.compared === 0) return null;
  const [low, high] = cohensKappa(agreement)?.interval ?? [];
  // The large-sample interval has no width when the two never differ or one never varies, which is not certainty.
  const hasWidth = Number(high) - Number(low) > 1e-6;
  return { ...agreement, kappa_low: hasWidth ? tidy(low) : null, kappa_high: hasWidth ? tidy(high) : null };
}

function disagreementIn({ grader, status, score, label, ...result }: LabelledGrade): Disagreement[] {
  if (status === label || (status !== 'pass' && status !== 'fail')) return [];
  return [{ ...result, against: 'labels', verdict: status }];
}

function correctedRates(grader: string, labels: LabelAgreement, { candidates }: Summary): CorrectedRate[] {
  return candidates.flatMap(({ prompt, model, cases, graders }) => {
    const own = graders.find((summary) => summary.grader === grader);
    if (!own || own.pass_rate === null) return [];
    const corrected = correctedRate(own.pass_rate, Math.min(cases, own.passed + own.failed), labels);
    if (!corrected) return [];
    const [low, high] = corrected.interval;
    return [{ prompt, model, judged_rate: own.pass_rate, rate: corrected.rate, ci_low: low, ci_high: high }];
  });
}
