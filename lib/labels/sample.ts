import type { JsonObject } from '../../schemas/json.ts';
import type { Candidate } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import type { Database } from '../duckdb.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';

/** An output to grade. It carries no verdict, so none can be shown by mistake. */
export interface SampledOutput extends Candidate {
  case_id: string;
  repeat: number;
  shard: number;
  input: JsonObject;
  output: string;
  /** What the judges were asked to look for. */
  standards: string[];
}

export interface Sampling {
  size: number;
  seed: number;
}

const RESULT = 'case_id, prompt, model, repeat';

/**
 * Distinct outputs in a seeded order, so that a larger sample starts with a smaller one. Every case is drawn once before
 * any is drawn twice. Where the run has judges, only what they saw is drawn, whatever they said of it.
 */
export function sampleOutputs(store: Store, run: Run, { size, seed }: Sampling): Promise<SampledOutput[]> {
  return withViews(store, [run], ['results', 'grades', 'cases'], async (database) => {
    await database.rows(`CREATE TABLE judged AS SELECT DISTINCT ${RESULT} FROM grades WHERE judged`);
    await database.rows(
      `CREATE TABLE shuffled AS
      WITH drawn AS (
        SELECT ${RESULT}, md5_number(concat_ws(chr(31), $seed::VARCHAR, ${RESULT})) AS lot FROM results
        WHERE status <> 'skipped' AND (NOT EXISTS (FROM judged) OR (${RESULT}) IN (SELECT (${RESULT}) FROM judged))
      )
      SELECT *, row_number() OVER (PARTITION BY case_id ORDER BY lot) AS turn FROM drawn`,
      { seed },
    );
    for (let drawn = size; ; drawn *= 4) {
      const rows = await draw(database, drawn);
      const distinct = new Map<string, SampledOutput>();
      for (const { input, output, ...row } of rows) {
        const key = JSON.stringify([row.case_id, output]);
        if (output !== null && !distinct.has(key)) distinct.set(key, { ...row, output, input: JSON.parse(input) });
      }
      if (distinct.size >= size || rows.length < drawn) return [...distinct.values()].slice(0, size);
    }
  });
}

type Drawn = Omit<SampledOutput, 'input' | 'output'> & { input: string; output: string | null };

function draw(database: Database, size: number): Promise<Drawn[]> {
  return database.rows(
    `WITH picked AS (FROM shuffled ORDER BY turn, lot LIMIT $size),
    standards AS (
      SELECT ${RESULT}, list(DISTINCT standard ORDER BY standard) AS standards FROM (
        SELECT *, CASE WHEN type LIKE '%judge' THEN grader ELSE concat_ws(': ', grader, expected) END AS standard
        FROM grades SEMI JOIN picked USING (${RESULT}) WHERE judged
      ) GROUP BY ALL
    )
    SELECT ${RESULT}, results.shard, vars::VARCHAR AS input, output, coalesce(standards, []) AS standards
    FROM picked JOIN results USING (${RESULT}) JOIN cases USING (case_id) LEFT JOIN standards USING (${RESULT})
    ORDER BY turn, lot`,
    { size },
  );
}
