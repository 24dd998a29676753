import type { FailureExample, FailureGroup } from '../../schemas/failures.ts';
import type { Database } from '../duckdb.ts';
import { GRADED, IS_TO_BLAME, RESULT } from './sql.ts';
import { techniqueFor } from './techniques.ts';

/** The technique is chosen from this many examples, however few are shown. */
const FEWEST_EXAMPLES_READ = 9;

type Unvalued = Omit<FailureGroup, 'if_mended' | 'if_mended_in_all_kinds'> & { mendableInAllKinds: number };

type Counted = Omit<Unvalued, 'technique' | 'examples' | 'kinds'>;

type ExampleRow = Omit<FailureExample, 'input'> & { id: number; input: string };

interface GroupRow extends Counted {
  id: number;
  kinds: string;
  type: string | null;
  judged: boolean;
  total: number;
  picked: { shard: number }[];
}

interface Groups {
  groups: Unvalued[];
  total: number;
}

/** Groups the failures in the table `chosen`. Each candidate keeps its `most` largest groups. */
export async function groupFailures(database: Database, most: number, examples: number): Promise<Groups> {
  await database.rows(
    `CREATE TABLE groups AS
    WITH blame AS (
      SELECT ${RESULT}, grader, type, judged, status FROM grades
      WHERE ${IS_TO_BLAME}
    ),
    failed AS (FROM chosen WHERE status = 'fail'),
    faults AS (
      SELECT ${RESULT}, shard, position, kinds, grader, type, judged, blame.status AS grade,
        coalesce(ending, CASE WHEN grader IS NULL THEN 'other' ELSE 'grader' END) AS cause,
        count(*) OVER (PARTITION BY ${RESULT}) = 1 AS is_alone
      FROM (FROM failed WHERE ending IS NULL) LEFT JOIN blame USING (${RESULT})
      UNION ALL BY NAME
      SELECT ${RESULT}, shard, position, kinds, ending AS cause, true AS is_alone FROM failed WHERE ending IS NOT NULL
    ),
    sizes AS (SELECT prompt, model, kinds, count(*) AS out_of FROM chosen WHERE ${GRADED} GROUP BY ALL),
    counted AS (
      SELECT prompt, model, kinds, cause, grader, min(type) AS type, coalesce(bool_or(judged), false) AS judged,
        count(*) AS failures, count(DISTINCT case_id) AS cases, count(*) FILTER (is_alone) AS mendable,
        min_by({case_id: case_id, repeat: repeat, shard: shard}, (repeat::BIGINT << 32) + position, $read) AS picked
      FROM faults WHERE grade IS DISTINCT FROM 'error' GROUP BY ALL
    )
    SELECT *, count(*) OVER () AS total, sum(mendable) OVER (PARTITION BY prompt, model, cause, grader) AS mendableInAllKinds,
      row_number() OVER (ORDER BY failures DESC, mendable DESC, prompt, model, kinds, cause, grader) AS id
    FROM counted JOIN sizes USING (prompt, model, kinds)
    QUALIFY row_number() OVER (PARTITION BY prompt, model ORDER BY failures DESC, mendable DESC, kinds, cause, grader) <= $most`,
    { most, read: Math.max(examples, FEWEST_EXAMPLES_READ) },
  );
  await database.rows(
    'CREATE TABLE picked AS SELECT id, prompt, model, grader, unnest(picked, recursive := true) FROM groups',
  );
  const rows = await database.rows<GroupRow>('FROM groups ORDER BY id');
  const read = await readExamples(database, rows);
  const weakest = rows.some(({ type }) => type === 'judge')
    ? await weakestCriteria(database)
    : new Map<number, string>();
  const groups = rows.map(({ id, type, judged, total, picked, ...group }) => {
    const own = read
      .filter((example) => example.id === id)
      .map(({ id, ...example }) => ({ ...example, input: JSON.parse(example.input) }));
    const technique = techniqueFor({
      cause: group.cause,
      type,
      judged,
      weakest: weakest.get(id) ?? null,
      examples: own,
    });
    return { ...group, kinds: JSON.parse(group.kinds), technique, examples: own.slice(0, examples) };
  });
  return { groups, total: rows[0]?.total ?? 0 };
}

/** Naming the cases and shards lets DuckDB pass over the long texts of all the others. */
async function readExamples(database: Database, groups: GroupRow[]): Promise<ExampleRow[]> {
  const shards = [...new Set(groups.flatMap(({ picked }) => picked.map(({ shard }) => shard)))];
  if (shards.length === 0) return [];
  return database.rows(`
    WITH outputs AS (SELECT ${RESULT}, output, reason FROM results WHERE shard IN (${shards})),
    inputs AS (SELECT case_id, position, vars FROM cases WHERE shard IN (${shards})),
    marks AS (SELECT ${RESULT}, grader, expected, reason FROM grades SEMI JOIN picked USING (${RESULT}, grader))
    SELECT id, case_id, repeat, vars::VARCHAR AS input, output, expected, coalesce(marks.reason, outputs.reason, '') AS reason
    FROM picked JOIN outputs USING (${RESULT}) JOIN inputs USING (case_id) LEFT JOIN marks USING (${RESULT}, grader)
    ORDER BY id, repeat, position`);
}

async function weakestCriteria(database: Database): Promise<Map<number, string>> {
  const rows = await database.rows<{ id: number; criterion: string }>(`
    SELECT id, grades.grader[length(picked.grader) + 2:] AS criterion FROM picked JOIN grades USING (${RESULT})
    WHERE parent = picked.grader AND status = 'scored' GROUP BY ALL ORDER BY avg(score) DESC, criterion DESC`);
  return new Map(rows.map(({ id, criterion }) => [id, criterion]));
}
