/** `scored` is the mark of a judge that has no threshold: it moves the score and decides nothing. */
export type GradeStatus = 'pass' | 'fail' | 'error' | 'scored';

export interface Grade {
  /** The grader's name. A criterion of a judge, or a member of a set, is `parent.part`. */
  grader: string;
  /** For a criterion or a member, the name of the grade that it is part of. Only the parent counts in the verdict. */
  parent: string | null;
  type: string;
  /** Whether a model gave this grade, as opposed to code. */
  judged: boolean;
  weight: number;
  status: GradeStatus;
  /** The raw mark, on the grader's own scale. */
  score: number | null;
  scale: [min: number, max: number] | null;
  reason: string;
  /** What the grader looked for, as text. */
  expected: string | null;
}

/** `ungraded` is a result with no grader that can fail it; `skipped` was never bought, after an early stop. */
export type ResultStatus = 'pass' | 'fail' | 'error' | 'ungraded' | 'skipped';

export interface Verdict {
  status: ResultStatus;
  score: number | null;
  /** Why it failed or is an error; otherwise null. */
  reason: string | null;
  grades: Grade[];
}
