import type { JsonObject } from './json.ts';
import type { Candidate } from './plan.ts';
import type { Outcomes } from './summary.ts';

export interface FailureExample {
  case_id: string;
  repeat: number;
  /** The case's variables. */
  input: JsonObject;
  output: string | null;
  expected: string | null;
  reason: string;
}

export interface Technique {
  name:
    | 'allow-unknown'
    | 'quote-first'
    | 'tie-to-document'
    | 'checking-pass'
    | 'no-outside-knowledge'
    | 'state-the-format'
    | 'state-the-standard'
    | 'more-room'
    | 'give-context'
    | 'lighter-call';
  /** What in the failures points to it. */
  because: string;
  advice: string;
}

/** What a candidate would reach if a group were mended, at the same cost a call and with nothing else broken. */
export interface Worth {
  pass_rate: number;
  /** Null with no bar, or where errors or results still to come would decide it. */
  meets_bar: boolean | null;
  cost_per_success_usd: number | null;
  /** The share of the winner's cost per success that it would save. Null with no winner, or for the winner itself. */
  saving: number | null;
}

/** The failures of one candidate, on one kind of case, for one cause. A result that fails two graders is in two groups. */
export interface FailureGroup extends Candidate {
  /** Its value for each `group_by` column. */
  kinds: Record<string, string>;
  /** `other` failed with no grader to blame: in a transform, or on the case's threshold. */
  cause: 'grader' | 'cut_off' | 'refused' | 'other';
  grader: string | null;
  failures: number;
  cases: number;
  /** The candidate's passes and fails on this kind of case. */
  out_of: number;
  /** The failures that have no other cause. */
  mendable: number;
  if_mended: Worth | null;
  /** With this cause mended in every kind of case, as one change to a prompt often does. */
  if_mended_in_all_kinds: Worth | null;
  technique: Technique;
  examples: FailureExample[];
}

export interface FailingCandidate extends Candidate, Outcomes {
  skipped: number;
  cut_off: number;
  refused: number;
  /** Of its graded results. */
  cost_usd: number | null;
  /** Cases that pass on some repeats and fail on others. */
  flaky_cases: number;
}

export interface FlakyCase extends Candidate {
  case_id: string;
  passed: number;
  failed: number;
}

export interface ErrorGroup {
  reason: string;
  errors: number;
  /** One that had it. */
  case_id: string;
}

/** `failures --json` prints it. Each list has the largest first, and is cut short. */
export interface Failures {
  run_id: string;
  pipeline: string;
  simulated: boolean;
  min_pass_rate: number | null;
  selected: Candidate | null;
  /** The candidate to mend first: the cheapest model that missed the bar, with its best prompt. */
  focus: Candidate | null;
  candidates: FailingCandidate[];
  groups: FailureGroup[];
  total_groups: number;
  flaky: FlakyCase[];
  errors: ErrorGroup[];
}
