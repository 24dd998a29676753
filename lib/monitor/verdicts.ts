import type { JsonObject } from '../../schemas/json.ts';
import type { OpenedNight } from '../../schemas/night.ts';
import type { Run } from '../../schemas/run.ts';
import { GRADED } from '../analysis/sql.ts';
import { keys } from '../store/layout.ts';
import { readPart } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';

const SHOWN = { fails: 3, passes: 2 };

export interface SampleVerdict {
  case_id: string;
  status: 'pass' | 'fail';
  /** The line of the traffic. */
  origin: string;
  vars: JsonObject;
  output: string;
  reason: string;
}

/** A report ends up in a job's log, so it leaves out what the traffic holds besides: addresses, sessions, names. */
export async function verdictsToShow(store: Store, run: Run): Promise<SampleVerdict[]> {
  const { columns = [] } = await readPart<OpenedNight>(store, keys.sampledNight(run.id));
  return (await readVerdicts(store, run, SHOWN)).map((verdict) => ({
    ...verdict,
    vars: Object.fromEntries(Object.entries(verdict.vars).filter(([name]) => columns.includes(name))),
  }));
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
