import type { Comparison } from './comparison.ts';
import type { Candidate } from './plan.ts';
import type { Stop } from './run.ts';

/** What the `improve` workflow is asked to do. */
export interface ImproveInput {
  /** The run of the prompt as it was. The rewriter's calls are billed to it. */
  baselineId: string;
  rewriter: string;
  mostRewrites: number;
  /** For the baseline, the rewriter and the trials together. */
  budgetUsd: number | null;
}

/** One rewrite. Its text is in the plan of its trial. */
export interface Attempt {
  /** Of its trial. An unusable rewrite has none. */
  run_id: string | null;
  /** What the rewriter says that it changed. */
  change: string | null;
  verdict: 'kept' | 'no-better' | 'harmful' | 'unusable' | 'unfinished';
  reason: string;
}

export interface Campaign extends ImproveInput {
  attempts: Attempt[];
}

export interface ImproveEnding {
  outcome:
    | 'reached'
    | 'already-met'
    | 'stalled'
    | 'out-of-rewrites'
    | 'too-few-failures'
    | 'no-usable-rewrite'
    | 'errors'
    | 'stopped';
  /** With the outcome `stopped`. */
  stop: Stop | null;
}

export type ImproveResult = ImproveEnding & Pick<Campaign, 'attempts'>;

/** Errors count as failures in both rates. All are null for a run that did not finish. */
export interface TrialFigures {
  held_out_pass_rate: number | null;
  pass_rate: number | null;
  cost_per_success_usd: number | null;
}

/** `improve --json` prints it. */
export interface Improvement extends ImproveEnding, Candidate {
  pipeline: string;
  simulated: boolean;
  min_pass_rate: number;
  rewriter: string;
  conclusion: string;
  held_out_cases: string[];
  original: TrialFigures & { run_id: string };
  attempts: (Attempt & TrialFigures)[];
  /** The last rewrite that was kept, compared with the original on the held-out cases. */
  best: { run_id: string; source: string; comparison: Comparison } | null;
  spent_usd: number;
}
