import type { Grader } from '../../schemas/plan.ts';

/** The graders that look at an output, with each `assert-set` replaced by its members. */
export function gradersWithin(graders: Grader[]): Grader[] {
  return graders.flatMap((grader) =>
    grader.type === 'assert-set' ? gradersWithin(grader.options.members as unknown as Grader[]) : [grader],
  );
}
