import type { Comparison, GraderChange } from '../../schemas/comparison.ts';
import type { Candidate } from '../../schemas/plan.ts';
import type { Database } from '../duckdb.ts';
import type { PairCount } from '../statistics/paired.ts';
import { caseFilter } from './case-filter.ts';
import { GRADED } from './sql.ts';

export type RunCandidate = Candidate & { run_id: string; is_unfinished: boolean };

type GraderCounts = Omit<GraderChange, 'p_value' | 'p_adjusted'>;

type Sided<T> = Record<'a' | 'b', T>;

/** What two candidates did on the same cases. */
export interface Pairing extends Pick<Comparison, 'fixed' | 'broken' | 'new' | 'gone' | 'unresolved'> {
  counts: PairCount[];
  costPerSuccessUsd: Sided<number | null>;
  graders: GraderCounts[];
}

/** The expression once for each side, with `@` as the side's letter. */
const bothSides = (sql: string): string => ['a', 'b'].map((side) => sql.replaceAll('@', side)).join(', ');

/** Matches cases by id for every pair at once, so that each table is read a single time. */
export async function pairCases(
  database: Database,
  pairs: Sided<RunCandidate>[],
  caseIds?: string[],
): Promise<Pairing[]> {
  const sides = pairs.flatMap(({ a, b }, pair) => [
    { ...a, pair, side: 'a' },
    { ...b, pair, side: 'b' },
  ]);
  await database.rows(
    `CREATE TABLE sides AS SELECT unnest(from_json($sides,
      '[{"pair": "INT", "side": "VARCHAR", "run_id": "VARCHAR", "prompt": "VARCHAR", "model": "VARCHAR", "is_unfinished": "BOOLEAN"}]'),
      recursive := true)`,
    { sides: JSON.stringify(sides) },
  );
  await tabulateCases(database, caseIds);
  const totals = await database.rows<Omit<Pairing, 'counts' | 'graders'> & { pair: number }>(totalsSql());
  const counts = await database.rows<PairCount & { pair: number }>(
    'SELECT pair, a, b, count(*) AS cases FROM paired WHERE a + b IS NOT NULL GROUP BY ALL ORDER BY ALL',
  );
  const graders = await countGraders(database, caseIds);

  return pairs.map((_, at): Pairing => {
    const own = <Row extends { pair: number }>(rows: Row[]): Omit<Row, 'pair'>[] =>
      rows.filter(({ pair }) => pair === at).map(({ pair, ...rest }) => rest);
    const lists = { fixed: [], broken: [], new: [], gone: [], unresolved: [] };
    const none = { ...lists, costPerSuccessUsd: { a: null, b: null } };
    return { ...(own(totals)[0] ?? none), counts: own(counts), graders: own(graders) };
  });
}

async function tabulateCases(database: Database, caseIds: string[] | undefined): Promise<void> {
  const cases = caseFilter(caseIds);
  await database.rows(
    `CREATE TABLE paired AS
    WITH listed AS (
      SELECT pair, case_id, ${bothSides(`
        min(position) FILTER (side = '@') AS @_position,
        bool_or(is_unfinished) FILTER (side = '@') AS @_is_unfinished`)}
      FROM cases JOIN sides USING (run_id) WHERE ${cases.sql} GROUP BY ALL
    ),
    outcomes AS (
      SELECT pair, case_id, ${bothSides(`
        avg((status = 'pass')::INT) FILTER (side = '@' AND ${GRADED}) AS @,
        count(*) FILTER (side = '@' AND status = 'pass') AS @_passes,
        sum(coalesce(cost_usd, CASE WHEN ${GRADED} THEN 'NaN'::DOUBLE END)) FILTER (side = '@') AS @_cost,
        bool_or(status = 'error') FILTER (side = '@') AS @_has_error`)}
      FROM results JOIN sides USING (run_id, prompt, model) GROUP BY ALL
    )
    FROM listed LEFT JOIN outcomes USING (pair, case_id)`,
    cases.parameters,
  );
}

function totalsSql(): string {
  const ids = (condition: string): string =>
    `coalesce(list(case_id ORDER BY b_position, a_position) FILTER (${condition}), [])`;
  // A finished side has no result for a case only if the case was not meant for it.
  const isOpen = (side: string): string => `${side} IS NULL AND coalesce(${side}_has_error, ${side}_is_unfinished)`;
  return `
    SELECT pair, ${ids('b > a')} AS fixed, ${ids('b < a')} AS broken,
      ${ids('a_position IS NULL')} AS "new", ${ids('b_position IS NULL')} AS gone,
      ${ids(`a_position + b_position IS NOT NULL AND (${isOpen('a')} OR ${isOpen('b')})`)} AS unresolved,
      {${bothSides(`@: nullif(sum(@_cost) FILTER (a + b IS NOT NULL)
        / nullif(sum(@_passes) FILTER (a + b IS NOT NULL), 0), 'NaN'::DOUBLE)`)}} AS "costPerSuccessUsd"
    FROM paired GROUP BY pair`;
}

function countGraders(database: Database, caseIds: string[] | undefined): Promise<(GraderCounts & { pair: number })[]> {
  const cases = caseFilter(caseIds);
  return database.rows(
    `WITH graded AS (
      SELECT pair, side, grader, parent, case_id, status, score,
        bool_or(status = 'scored') OVER (PARTITION BY pair, grader, parent) AS by_marks
      FROM grades JOIN sides USING (run_id, prompt, model) WHERE status <> 'error' AND ${cases.sql}
    ),
    by_case AS (
      SELECT pair, grader, parent, case_id, if(by_marks, 'score', 'pass_rate') AS measure,
        ${bothSides("avg(if(by_marks, score, (status = 'pass')::INT)) FILTER (side = '@') AS @")}
      FROM graded GROUP BY ALL
    )
    SELECT pair, grader, parent, measure,
      ${bothSides('coalesce(avg(by_case.@) FILTER (by_case.a + by_case.b IS NOT NULL), avg(by_case.@)) AS @')},
      count(by_case.a + by_case.b) AS cases,
      count(*) FILTER (by_case.b > by_case.a + 1e-9) AS fixed, count(*) FILTER (by_case.b < by_case.a - 1e-9) AS broken
    FROM by_case GROUP BY pair, grader, parent, measure ORDER BY grader`,
    cases.parameters,
  );
}
