import type { Agreement, Disagreement } from '../../schemas/calibration.ts';
import type { Database } from '../duckdb.ts';
import type { Label } from '../labels/store.ts';
import { type Confusion, cohensKappa, sizeOf } from '../statistics/agreement.ts';
import { tidy } from './figures.ts';
import { GRADED, RESULT } from './sql.ts';

const MOST_CODE_DISAGREEMENTS = 20;

export function agreementOf(table: Confusion): Agreement {
  const { both_pass, false_pass, false_fail, both_fail } = table;
  const share = (hits: number, misses: number): number | null => (hits + misses > 0 ? hits / (hits + misses) : null);
  const kappa = cohensKappa(table)?.kappa;
  return {
    compared: sizeOf(table),
    both_pass,
    false_pass,
    false_fail,
    both_fail,
    agreement: (both_pass + both_fail) / sizeOf(table),
    kappa: kappa === undefined ? null : Number(kappa.toFixed(12)),
    sensitivity: tidy(share(both_pass, false_fail)),
    specificity: tidy(share(both_fail, false_pass)),
  };
}

export interface LabelledGrade extends Omit<Disagreement, 'against' | 'verdict'>, Pick<Label, 'label'> {
  grader: string;
  status: 'pass' | 'fail' | 'scored' | 'error';
  score: number | null;
}

/**
 * Each grader's grade of each labelled output, and how many such outputs there are. An output that several results share
 * is one label's worth of evidence, so only its first usable grade counts. `judges` count only where a model graded.
 */
export async function gradesOfLabelled(
  database: Database,
  labels: Label[],
  judges: string[],
): Promise<{ outputs: number; grades: LabelledGrade[] }> {
  if (labels.length === 0) return { outputs: 0, grades: [] };
  await database.rows(
    `CREATE TABLE labelled AS
    WITH labels AS (
      SELECT unnest(from_json($labels,
        '[{"case_id": "VARCHAR", "output_sha256": "VARCHAR", "label": "VARCHAR", "note": "VARCHAR"}]'), recursive := true)
    ),
    outputs AS MATERIALIZED (SELECT ${RESULT}, output FROM results SEMI JOIN labels USING (case_id))
    FROM (SELECT *, sha256(output) AS output_sha256 FROM outputs) JOIN labels USING (case_id, output_sha256)`,
    { labels: JSON.stringify(labels) },
  );
  const [counted] = await database.rows<{ outputs: number }>(
    'SELECT count(DISTINCT (case_id, output_sha256)) AS outputs FROM labelled',
  );
  const grades = await database.rows<LabelledGrade>(
    `SELECT ${RESULT}, grader, status, score, reason, label, note, output FROM grades JOIN labelled USING (${RESULT})
    WHERE judged OR NOT list_contains(from_json($judges, '["VARCHAR"]'), grader)
    QUALIFY row_number() OVER (PARTITION BY grader, case_id, output_sha256 ORDER BY status = 'error', repeat, prompt, model) = 1
    ORDER BY ${RESULT}`,
    { judges: JSON.stringify(judges) },
  );
  return { outputs: counted?.outputs ?? 0, grades };
}

export interface AgainstCode {
  /** `reference` is a code grader, or null for all of them together. */
  tables: (Confusion & { grader: string; reference: string | null })[];
  disagreements: (Disagreement & { grader: string })[];
}

/** Each judge against the code graders of the same results. */
export async function judgesAgainstCode(database: Database, codeGraders: string[]): Promise<AgainstCode> {
  await database.rows(
    `CREATE TABLE beside AS
    WITH code AS (
      SELECT ${RESULT}, grader AS reference, status AS truth FROM grades
      WHERE status <> 'scored' AND list_contains(from_json($code, '["VARCHAR"]'), grader)
    ),
    together AS (
      SELECT ${RESULT}, CASE WHEN bool_or(truth = 'fail') THEN 'fail' WHEN bool_and(truth = 'pass') THEN 'pass' END AS truth
      FROM code GROUP BY ALL
    )
    SELECT ${RESULT}, grader, status, reference, truth
    FROM grades JOIN (FROM code UNION ALL BY NAME FROM together) USING (${RESULT})
    WHERE judged AND ${GRADED} AND truth IN ('pass', 'fail')`,
    { code: JSON.stringify(codeGraders) },
  );
  const cell = (status: string, truth: string): string =>
    `count(*) FILTER (status = '${status}' AND truth = '${truth}')`;
  const tables = await database.rows<AgainstCode['tables'][number]>(`
    SELECT grader, reference, ${cell('pass', 'pass')} AS both_pass, ${cell('pass', 'fail')} AS false_pass,
      ${cell('fail', 'pass')} AS false_fail, ${cell('fail', 'fail')} AS both_fail
    FROM beside GROUP BY ALL ORDER BY reference`);
  const disagreements = await database.rows<AgainstCode['disagreements'][number]>(`
    WITH picked AS (
      SELECT ${RESULT}, grader FROM beside WHERE reference IS NULL AND status <> truth
      QUALIFY row_number() OVER (PARTITION BY grader ORDER BY ${RESULT}) <= ${MOST_CODE_DISAGREEMENTS}
    ),
    marks AS (SELECT ${RESULT}, grader, judged, status, reason FROM grades SEMI JOIN picked USING (${RESULT})),
    objections AS (
      SELECT ${RESULT}, min(grader || ': ' || reason) AS note FROM marks WHERE status = 'fail' AND NOT judged GROUP BY ALL
    )
    SELECT grader, ${RESULT}, 'code' AS against, marks.status AS verdict, marks.reason, note, output
    FROM picked JOIN marks USING (${RESULT}, grader) JOIN results USING (${RESULT}) LEFT JOIN objections USING (${RESULT})
    ORDER BY ${RESULT}`);
  return { tables, disagreements };
}
