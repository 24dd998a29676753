import type { Candidate } from './plan.ts';

type Verdict = 'pass' | 'fail';

/** A grader against a reference. A false pass is one that the grader gave and the reference did not. */
export interface Agreement {
  compared: number;
  both_pass: number;
  false_pass: number;
  false_fail: number;
  both_fail: number;
  agreement: number;
  /** Null where both gave one and the same verdict throughout. */
  kappa: number | null;
  /** The shares of the reference's passes, and of its fails, that the grader finds. */
  sensitivity: number | null;
  specificity: number | null;
}

export interface LabelAgreement extends Agreement {
  kappa_low: number | null;
  kappa_high: number | null;
}

export interface Disagreement extends Candidate {
  case_id: string;
  repeat: number;
  against: 'labels' | 'code';
  /** The grader's. The reference gave the other. */
  verdict: Verdict;
  reason: string;
  /** The label's note, or the reason of a code grader that failed it. */
  note: string | null;
  output: string;
}

/** A candidate's rate on this grader, allowing for the mistakes that the labels show. It never affects selection. */
export interface CorrectedRate extends Candidate {
  judged_rate: number;
  rate: number;
  ci_low: number;
  ci_high: number;
}

export interface UnsteadyOutput extends Candidate {
  case_id: string;
  repeat: number;
  passed: number;
  failed: number;
  lowest: number | null;
  highest: number | null;
}

/** How much a judge varies when it grades one output several times. */
export interface Steadiness {
  /** Those with two or more usable grades. */
  outputs: number;
  /** Those that both passed and failed. */
  flipped: number;
  /** The mean of each output's standard deviation, on the judge's own scale. */
  score_deviation: number | null;
  errors: number;
  unsteady: UnsteadyOutput[];
}

export interface GraderCalibration {
  grader: string;
  judged: boolean;
  /** What `agreement` and `kappa` are against: the labels, if there are any. */
  against: 'labels' | 'code' | null;
  agreement: number | null;
  kappa: number | null;
  labels: LabelAgreement | null;
  /** Labelled outputs that it could not grade. */
  errors: number;
  /** Against the code graders together, which pass a result if each of them does. */
  code: Agreement | null;
  code_graders: (Agreement & { grader: string })[];
  /** Chosen on these same labels, so its agreement is flattering. */
  best_threshold: { threshold: number; agreement: number } | null;
  corrected: CorrectedRate[];
  /** Every one with the labels, and the first few with code. */
  disagreements: Disagreement[];
  steadiness: Steadiness | null;
}

/** `calibrate --json` prints it. */
export interface Calibration {
  run_id: string;
  pipeline: string;
  simulated: boolean;
  /** This run's outputs that have a label. */
  labelled: number;
  /** Judges first. Code graders are listed where there are labels to measure them against. */
  graders: GraderCalibration[];
  /** The run that `--repeats` made. */
  repeats: { run_id: string; repeats: number; status: 'complete' | 'incomplete'; spent_usd: number } | null;
}
