import type { Candidate, Case } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import { RESULT } from '../analysis/sql.ts';
import { gradersWithin } from '../graders/within.ts';
import { asText } from '../json.ts';
import { readShard } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';

/** An output to grade. It carries no verdict, so none can be shown by mistake. */
export interface SampledOutput extends Candidate {
  case_id: string;
  repeat: number;
  shard: number;
  output: string;
  item: Case;
}

type Drawn = Omit<SampledOutput, 'item'>;

export interface Sampling {
  size: number;
  seed: number;
}

/**
 * Distinct outputs in a seeded order, so that a larger sample starts with a smaller one. Every case is drawn once before
 * any is drawn twice. Where the run has judges, only what they saw is drawn, whatever they said of it.
 */
export async function sampleOutputs(store: Store, run: Run, sampling: Sampling): Promise<SampledOutput[]> {
  const drawn = await drawDistinct(store, run, sampling);
  const wanted = new Set(drawn.map(({ case_id }) => case_id));
  const cases = new Map<string, Case>();
  for (const shard of new Set(drawn.map((one) => one.shard))) {
    for (const item of await readShard(store, run.id, shard)) if (wanted.has(item.id)) cases.set(item.id, item);
  }
  return drawn.map((one) => ({ ...one, item: cases.get(one.case_id) as Case }));
}

/** A case's variables as text, less its id and a copy of the output. */
export function variablesOf({ item, output }: SampledOutput): [name: string, text: string][] {
  return Object.entries(item.vars)
    .map(([name, value]): [string, string] => [name, asText(value)])
    .filter(([name, text]) => name !== 'id' && !(name === 'output' && text === output));
}

/** What a case's judges are asked to look for, in the pipeline's words. */
export function standardOf({ graders }: Case): string {
  const rubrics = gradersWithin(graders).map(({ negated, options: { rubric, standard } }) => {
    const text = rubric ?? asText(standard).match(/<grading_rubric>\n(.*?)\n<\/grading_rubric>/s)?.[1];
    return text && `${negated ? 'Not: ' : ''}${text}`;
  });
  return rubrics.filter(Boolean).join('\n\n');
}

function drawDistinct(store: Store, run: Run, { size, seed }: Sampling): Promise<Drawn[]> {
  return withViews(store, [run], ['results', 'grades'], async (database) => {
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
    for (let limit = size; ; limit *= 4) {
      const rows = await database.rows<Drawn>(
        `SELECT ${RESULT}, shard, output FROM (FROM shuffled ORDER BY turn, lot LIMIT $limit) JOIN results USING (${RESULT})
        ORDER BY turn, lot`,
        { limit },
      );
      const distinct = new Map<string, Drawn>();
      for (const row of rows) {
        const key = JSON.stringify([row.case_id, row.output]);
        if (row.output !== null && !distinct.has(key)) distinct.set(key, row);
      }
      if (distinct.size >= size || rows.length < limit) return [...distinct.values()].slice(0, size);
    }
  });
}
