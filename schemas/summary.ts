import type { Candidate } from './plan.ts';
import type { Tier } from './price.ts';
import type { EarlyStop } from './race.ts';
import type { Stop } from './run.ts';

export interface Outcomes {
  passed: number;
  failed: number;
  errors: number;
  /** Errors are left out. */
  pass_rate: number | null;
}

/** How far a judge agreed with a person's labels, when `calibrate` last measured it. */
export interface MeasuredAgreement {
  agreement: number;
  kappa: number | null;
  labels: number;
  /** The run whose outputs were labelled. */
  run_id: string;
}

export interface GraderSummary extends Outcomes {
  grader: string;
  parent: string | null;
  judged: boolean;
  /** On the grader's own scale. */
  mean_score: number | null;
  scale: [min: number, max: number] | null;
  calibration?: MeasuredAgreement;
}

export interface Figures extends Outcomes {
  ungraded: number;
  skipped: number;
  /** Cases with a pass or a fail: the sample size behind the intervals. */
  cases: number;
  ci_low: number | null;
  ci_high: number | null;
  mean_score: number | null;
  score_ci_low: number | null;
  score_ci_high: number | null;
  cost_usd: number | null;
  judge_cost_usd: number | null;
  cost_per_success_usd: number | null;
  cost_per_success_low_usd: number | null;
  cost_per_success_high_usd: number | null;
  latency_p50_ms: number | null;
  latency_p95_ms: number | null;
  cut_off: number;
  refused: number;
}

/** The cases that share one value of a `group_by` column. */
export interface GroupSummary extends Figures {
  column: string;
  value: string;
}

export interface MeasuredCandidate extends Candidate, Figures {
  /** Results that are not in yet. */
  pending: number;
  graders: GraderSummary[];
  groups: GroupSummary[];
  early_stop?: EarlyStop;
}

/** `open` would meet the bar if its errors and pending results passed. */
export type Standing = 'meets' | 'open' | 'below' | 'stopped' | 'unrated';

export interface CandidateSummary extends MeasuredCandidate {
  standing: Standing;
  /** Why it won or lost. */
  why: string;
}

/** What `--early-stop` did not buy. */
export interface Saving {
  skipped_results: number;
  /** Null where a stopped candidate has no known cost. */
  estimated_saved_usd: number | null;
}

/** What a run found. `--json` prints it, so its names are users' to rely on. */
export interface Summary {
  run_id: string;
  pipeline: string;
  status: 'complete' | 'incomplete';
  stop: Stop | null;
  simulated: boolean;
  /** The price basis of every cost but `spent_usd`. */
  tier: Tier;
  min_pass_rate: number | null;
  gate: 'met' | 'missed' | 'undecided' | 'none';
  decision: string;
  selected: Candidate | null;
  /** Whether the winner's whole interval clears the bar. */
  confirmed: boolean;
  /** What this run was billed. */
  spent_usd: number;
  possibly_billed_usd: number;
  calls: number;
  unpriced_calls: number;
  reused_calls: number;
  early_stop?: Saving;
  candidates: CandidateSummary[];
}
