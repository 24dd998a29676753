import type { JsonObject } from '../../schemas/json.ts';
import type { Run } from '../../schemas/run.ts';
import { GRADED } from '../analysis/sql.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';

export interface SampleVerdict {
  case_id: string;
  status: 'pass' | 'fail';
  /** The line of the traffic. */
  origin: string;
  vars: JsonObject;
  output: string;
  reason: string;
}

/** A `monitor` run's first fails and then its first passes. The sample is in random order, so these are a fair few. */
export async function readVerdicts(
  store: Store,
  run: Run,
  most: { fails: number; passes: number },
): Promise<SampleVerdict[]> {
  const rows = await withViews(store, [run], ['results', 'cases', 'grades'], (database) =>
    database.rows<Omit<SampleVerdict, 'vars'> & { vars: string }>(
      `WITH said AS (
         SELECT case_id, string_agg(grader || ': ' || reason, chr(10) ORDER BY grader) AS reasons
         FROM grades WHERE parent IS NULL GROUP BY ALL)
       SELECT case_id, status, origin, vars::VARCHAR AS vars, output, coalesce(reason, reasons, '') AS reason
       FROM results JOIN cases USING (case_id) LEFT JOIN said USING (case_id)
       WHERE ${GRADED}
       QUALIFY row_number() OVER (PARTITION BY status ORDER BY position) <= if(status = 'fail', $fails, $passes)
       ORDER BY status, position`,
      most,
    ),
  );
  return rows.map((row) => ({ ...row, vars: JSON.parse(row.vars) }));
}
