import type { Grade } from '../../schemas/grade.ts';
import type { Grader } from '../../schemas/plan.ts';
import { asText } from '../json.ts';
import { shorten } from '../text.ts';
import { typeNamed } from './catalog.ts';
import type { Outcome } from './combine.ts';
import type { Mark, Scale } from './define.ts';

/** Every result repeats these, and a rubric or a schema may be pages long. */
const MOST_EXPECTED_CHARACTERS = 2000;

export function fullName({ name }: Grader, parent: string | null): string {
  return parent === null ? name : `${parent}.${name}`;
}

/** A grader's mark as a row of `grades`. This is the one place where `not-` is applied. */
export function outcomeOf(grader: Grader, mark: Mark, parent: string | null): Outcome {
  const { name, type, negated, weight, options } = grader;
  const graderType = typeNamed(type);
  const scale = graderType?.scale?.(options) ?? null;
  const expected = graderType?.expected?.(options) ?? null;
  const status = statusOf(mark, negated);
  const { score, share } = scoresOf(mark, status, scale, negated);
  const wasFlipped = mark.status === 'pass' && status === 'fail';
  const grade: Grade = {
    grader: fullName(grader, parent),
    parent,
    type: negated ? `not-${type}` : type,
    // An output that never reached the judge was failed by code.
    judged: Boolean(graderType?.judged) && mark.status !== 'malformed',
    weight,
    status,
    score,
    scale,
    reason: wasFlipped ? `Expected the opposite: ${mark.reason}` : mark.reason,
    expected:
      expected === null ? null : `${negated ? 'not ' : ''}${shorten(asText(expected), MOST_EXPECTED_CHARACTERS)}`,
  };
  return { name, grade, parts: mark.parts ?? [], share };
}

function statusOf({ status }: Mark, negated: boolean): Grade['status'] {
  if (status === 'malformed') return 'fail';
  if (status === 'error' || status === 'scored' || !negated) return status;
  return status === 'pass' ? 'fail' : 'pass';
}

function scoresOf(
  mark: Mark,
  status: Grade['status'],
  scale: Scale | null,
  negated: boolean,
): { score: number | null; share: number | null } {
  if (mark.status === 'malformed') return { score: scale?.[negated ? 1 : 0] ?? 0, share: 0 };
  if (status !== 'pass' && status !== 'fail' && mark.score === undefined) return { score: null, share: null };
  const score = mark.score ?? Number(status === 'pass');
  if (!scale) return { score, share: score };
  const share = (score - scale[0]) / (scale[1] - scale[0]);
  return { score, share: negated ? 1 - share : share };
}
