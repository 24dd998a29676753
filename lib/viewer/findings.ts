import type { Comparisons } from '../../schemas/comparison.ts';
import type { Run } from '../../schemas/run.ts';
import type { Comparing, FailureMap } from '../../schemas/viewer.ts';
import { compare, type Side } from '../analysis/compare.ts';
import { findFailures } from '../analysis/failures.ts';
import { readPlan } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { shorten } from '../text.ts';
import { MOST_HEAT_CELLS, PREVIEW_LENGTH } from './limits.ts';
import { Refusal } from './refusal.ts';

/** What `failures` finds, less the long texts of its examples. */
export async function failureMapOf(store: Store, run: Run): Promise<FailureMap> {
  const { groups, errors, ...rest } = await findFailures(store, run, { groups: MOST_HEAT_CELLS, examples: 1 });
  return {
    ...rest,
    errors: errors.map((error) => ({ ...error, reason: shorten(error.reason, PREVIEW_LENGTH) })),
    groups: groups.map(({ examples: [first], ...group }) => ({
      ...group,
      example: first ? { caseId: first.case_id, reason: shorten(first.reason, PREVIEW_LENGTH) } : null,
    })),
  };
}

export async function comparisonsOf(
  store: Store,
  against: Run,
  run: Run,
  { a, b }: Pick<Comparing, 'a' | 'b'>,
): Promise<Comparisons> {
  return compare(store, await sideOf(store, against, a), await sideOf(store, run, b));
}

async function sideOf(store: Store, run: Run, at: number | undefined): Promise<Side> {
  if (at === undefined) return { run };
  const candidate = (await readPlan(store, run.id)).candidates[at];
  if (!candidate) throw new Refusal(404, `Run ${run.id} has no candidate ${at + 1}. Pick another.`);
  return { run, candidate };
}
