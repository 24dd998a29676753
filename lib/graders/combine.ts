import type { Grade } from '../../schemas/grade.ts';
import { reaches, rounded } from './define.ts';

export interface Outcome {
  /** What reports call the grader, without its parents' names. */
  name: string;
  grade: Grade;
  parts: Grade[];
  /** What it adds to the mean score. Null for an error. */
  share: number | null;
}

export interface Combined {
  /** `scored` where nothing could have failed. */
  status: Grade['status'];
  score: number | null;
  reason: string | null;
}

/** The verdict of several graders, for a result and for an `assert-set` alike. */
export function combine(outcomes: Outcome[], threshold: number | null): Combined {
  const weighted = outcomes.filter(({ grade }) => grade.weight > 0);
  const having = (status: Grade['status']): Outcome[] => weighted.filter(({ grade }) => grade.status === status);
  const [failed, errors] = [having('fail'), having('error')];
  // Without a threshold one fail settles it, whatever the grader in error would have said.
  if (errors.length > 0 && (threshold !== null || failed.length === 0)) {
    return { status: 'error', score: null, reason: reasonsOf(errors) };
  }

  const score = meanShare(weighted);
  if (threshold !== null && score !== null) {
    if (reaches(score, threshold)) return { status: 'pass', score, reason: null };
    const reason = `The score ${rounded(score)} is below the threshold ${threshold}. ${reasonsOf(failed)}`.trim();
    return { status: 'fail', score, reason };
  }
  if (failed.length > 0) return { status: 'fail', score, reason: reasonsOf(failed) };
  return { status: having('pass').length > 0 ? 'pass' : 'scored', score, reason: null };
}

function meanShare(outcomes: Outcome[]): number | null {
  let [sum, weights] = [0, 0];
  for (const { share, grade } of outcomes) {
    if (share === null) continue;
    sum += share * grade.weight;
    weights += grade.weight;
  }
  return weights > 0 ? sum / weights : null;
}

function reasonsOf(outcomes: Outcome[]): string {
  return outcomes.map(({ name, grade }) => `${name}: ${grade.reason}`).join('\n');
}
