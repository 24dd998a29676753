import { z } from 'zod';
import type { GradeStatus, ResultStatus } from './grade.ts';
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
  column: z.string().optional(),
  value: z.string().optional(),
  candidate: z.coerce.number().int().min(0).optional(),
  text: z.string().optional(),
  disagree: z.literal('yes').optional(),
  page: z.coerce.number().int().min(1).max(1e9).optional(),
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
  cached: boolean;
  grades: GradeDetail[];
}

export interface Turn {
  role: string;
  content: Excerpt;
}

export interface CaseDetail extends Omit<GridCase, 'cells'> {
  origin: string;
  vars: [name: string, value: Excerpt][];
  /** By prompt name. */
  conversations: Record<string, Turn[]>;
  /** The rest of each candidate's request. Null where the output came with the case. */
  requests: ({ system: Excerpt | null; settings: Excerpt } | null)[];
  results: ResultDetail[];
}

/** What the page can ask, and what it is told. */
export interface Questions {
  runs: { query: Record<never, never>; answer: { store: string; runs: RunListing[] } };
  run: { query: { run: string }; answer: RunOverview };
  scores: { query: { run: string }; answer: Distribution[] };
  grid: { query: { run: string } & GridFilter; answer: GridPage };
  case: { query: { run: string; case: string; whole?: 'yes' }; answer: CaseDetail };
}

export type Topic = keyof Questions;

export type Query<T extends Topic> = Questions[T]['query'];

export type Answer<T extends Topic> = Questions[T]['answer'];

/** All that a one-file report knows. */
export interface Snapshot {
  overview: RunOverview;
  scores: Distribution[];
  cases: CaseDetail[];
  /** Which cases were left out, if any. */
  sampleNote: string | null;
}
