import { z } from 'zod';
import type { Comparisons } from './comparison.ts';
import type { FailureGroup, Failures } from './failures.ts';
import type { GradeStatus, ResultStatus } from './grade.ts';
import type { Night } from './night.ts';
import type { Candidate } from './plan.ts';
import type { Run } from './run.ts';
import type { CandidateSummary, Summary } from './summary.ts';

export interface RunListing extends Pick<Run, 'id' | 'pipeline' | 'kind' | 'simulated' | 'status' | 'startedAt'> {
  smoke: boolean;
  results: number;
  done: number;
  spentUsd: number;
  temporalUrl: string | null;
  gate: Summary['gate'] | null;
  minPassRate: number | null;
  /** The winner or, without one, the candidate that passes most. */
  leader: Leader | null;
}

export type Leader = Candidate &
  Pick<CandidateSummary, 'pass_rate' | 'ci_low' | 'ci_high' | 'cost_per_success_usd'> & { won: boolean };

export interface RunOverview {
  listing: RunListing;
  description: string | null;
  cases: number;
  summary: Summary;
}

/** How the scores of whole results (`grader` is null), or one grader's marks, are spread. */
export interface Distribution {
  grader: string | null;
  scale: [min: number, max: number];
  step: number;
  bins: (Candidate & { score: number; results: number })[];
}

/** A case is shown when one of its results meets every condition. */
export const gridFilterSchema = z.object({
  /** Of the grade where `grader` is given, and otherwise of the result. */
  status: z.enum(['pass', 'fail', 'error', 'ungraded', 'skipped']).optional(),
  grader: z.string().optional(),
  /** Only failed results, for this cause, as the heat map counts them. */
  cause: z.enum(['grader', 'cut_off', 'refused', 'other']).optional(),
  /** A value for some or all of the `group_by` columns. */
  kind: z.record(z.string(), z.string()).optional(),
  ids: z.array(z.string()).optional(),
  candidate: z.int().min(0).optional(),
  text: z.string().optional(),
  disagree: z.boolean().optional(),
  page: z.int().min(1).max(1e7).optional(),
});

export type GridFilter = z.infer<typeof gridFilterSchema>;

export interface GridCell {
  /** Its place among the summary's candidates. */
  candidate: number;
  repeat: number;
  status: ResultStatus;
  score: number | null;
  preview: string | null;
  reason: string | null;
}

export interface GridCase {
  id: string;
  kinds: Record<string, string>;
  preview: string;
  cells: GridCell[];
}

export interface GridPage {
  /** Cases that match, on all pages. */
  total: number;
  cases: GridCase[];
}

/** The start of a text, and the length of all of it. */
export interface Excerpt {
  text: string;
  length: number;
}

export interface GradeDetail {
  grader: string;
  parent: string | null;
  judged: boolean;
  weight: number;
  status: GradeStatus;
  score: number | null;
  scale: [min: number, max: number] | null;
  reason: Excerpt;
  expected: Excerpt | null;
}

export interface ResultDetail extends Omit<GridCell, 'preview'> {
  output: Excerpt | null;
  rawOutput: Excerpt | null;
  costUsd: number | null;
  judgeCostUsd: number | null;
  latencyMs: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
  stopReason: string | null;
  ending: 'cut_off' | 'refused' | null;
  cached: boolean;
  grades: GradeDetail[];
  label: { label: 'pass' | 'fail'; note: string | null } | null;
}

export const labellingSchema = z.strictObject({
  run: z.string(),
  case: z.string(),
  candidate: z.int().min(0),
  repeat: z.int().min(0),
  /** Null takes a label back. */
  label: z.enum(['pass', 'fail']).nullable(),
  note: z.string().max(4000),
});

export type Labelling = z.infer<typeof labellingSchema>;

interface Turn {
  role: string;
  content: Excerpt;
}

export interface CaseDetail extends Omit<GridCase, 'cells'> {
  origin: string;
  vars: [name: string, value: Excerpt][];
  /** By prompt name. */
  conversations: Record<string, Turn[]>;
  /** The rest of each candidate's request, and its conversation if it has its own. Null where the output came with the case. */
  requests: ({ system: Excerpt | null; conversation?: Turn[]; settings: Excerpt } | null)[];
  results: ResultDetail[];
}

export type FailureCell = Omit<FailureGroup, 'examples'> & { example: { caseId: string; reason: string } | null };

export type FailureMap = Omit<Failures, 'groups'> & { groups: FailureCell[] };

/** From candidate `a` of the run `against` to candidate `b` of `run`. Without them, candidates are matched by name. */
export const comparingSchema = z.object({
  run: z.string(),
  against: z.string(),
  a: z.int().min(0).optional(),
  b: z.int().min(0).optional(),
});

export type Comparing = z.infer<typeof comparingSchema>;

export interface Nights extends Pick<Night, 'pipeline' | 'simulated'> {
  nights: Night[];
}

/** What the page can ask, and what it is told. */
interface Questions {
  runs: { query: Record<never, never>; answer: { store: string; runs: RunListing[] } };
  run: { query: { run: string }; answer: RunOverview };
  scores: { query: { run: string }; answer: Distribution[] };
  grid: { query: { run: string } & GridFilter; answer: GridPage };
  case: { query: { run: string; case: string; whole?: boolean }; answer: CaseDetail };
  failures: { query: { run: string }; answer: FailureMap };
  compare: { query: Comparing; answer: Comparisons };
  drift: { query: Record<never, never>; answer: Nights[] };
}

export type Topic = keyof Questions;

export type Query<T extends Topic> = Questions[T]['query'];

export type Answer<T extends Topic> = Questions[T]['answer'];

export interface KeptRun {
  overview: RunOverview;
  cases: CaseDetail[];
}

/** All that a one-file report knows. */
export interface Snapshot extends KeptRun {
  scores: Distribution[];
  failures: FailureMap;
  comparisons: [Comparing, Comparisons][];
  drift: Nights[];
  /** An earlier run, with only the cases that changed since. */
  baseline: KeptRun | null;
  /** Which cases were left out, if any. */
  sampleNote: string | null;
}
