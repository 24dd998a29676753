import type { Run } from '../../schemas/run.ts';
import { shuffled } from '../statistics/shuffle.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';

const SEED = 2;

/** Case ids. */
export interface Split {
  shown: string[];
  heldOut: string[];
}

/** Deals the cases into two halves, evenly by whether the original prompt failed them and by their kind. */
export async function splitCases(store: Store, baseline: Run): Promise<Split> {
  const cases = await withViews(store, [baseline], ['results', 'cases'], (database) =>
    database.rows<{ id: string; stratum: number }>(`
      SELECT case_id AS id, dense_rank() OVER (ORDER BY bool_or(status = 'fail') DESC, kinds::VARCHAR) AS stratum
      FROM results JOIN cases USING (case_id) GROUP BY case_id, kinds::VARCHAR`),
  );
  const dealt = shuffled(cases, ({ id }) => id, SEED).sort((a, b) => a.stratum - b.stratum);
  const half = (parity: number): string[] => dealt.filter((_, at) => at % 2 === parity).map(({ id }) => id);
  return { shown: half(0), heldOut: half(1) };
}
