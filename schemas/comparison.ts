import type { Candidate } from './plan.ts';
import type { Tier } from './price.ts';

/** One side's figures, on the cases that both sides graded. */
export interface ComparedSide extends Candidate {
  run_id: string;
  tier: Tier;
  stopped_early: boolean;
  pass_rate: number | null;
  cost_per_success_usd: number | null;
}

export interface GraderChange {
  grader: string;
  parent: string | null;
  /** `score` for a grader that gives marks with no verdict, on either side. */
  measure: 'pass_rate' | 'score';
  /** Those that it graded on both sides. */
  cases: number;
  /** On those cases; if there are none, on each side's own. */
  a: number | null;
  b: number | null;
  /** How many cases went up, and down. */
  fixed: number;
  broken: number;
  /** Of the exact sign test, which for passes and fails is McNemar's. */
  p_value: number;
  /** After Holm's adjustment for every grader of every comparison. */
  p_adjusted: number;
}

export interface Comparison {
  a: ComparedSide;
  b: ComparedSide;
  /** The number of cases with a pass or a fail on both sides. */
  shared: number;
  /** Case ids. With repeats, the cases that pass more often in B, and less often. */
  fixed: string[];
  broken: string[];
  /** Only in B's run, and only in A's. */
  new: string[];
  gone: string[];
  /** In both runs, but in error or unfinished on a side. */
  unresolved: string[];
  /** B's pass rate less A's. It and its test are null with no shared cases, or after an early stop. */
  difference: number | null;
  ci_low: number | null;
  ci_high: number | null;
  p_value: number | null;
  /** After Holm's adjustment for the number of comparisons. */
  p_adjusted: number | null;
  test: 'mcnemar' | 'sign-flip' | null;
  verdict: 'better' | 'worse' | 'noise' | 'unknown';
  /** Whether B is worse by more than noise, overall or on some grader. */
  regressed: boolean;
  conclusion: string;
  /** As a share of A's cost per success. Null where one is unknown, or the sides have different price tiers. */
  cost_change: number | null;
  graders: GraderChange[];
  /** Unified, from A's template to B's. Null where they are the same. */
  prompt_diff: string | null;
}

/** `compare --json` prints it. */
export interface Comparisons {
  simulated: boolean;
  comparisons: Comparison[];
  /** The candidates that had no counterpart. */
  unmatched: { a: Candidate[]; b: Candidate[] };
}
