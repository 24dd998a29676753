import type { GridCell, GridFilter, GridPage } from '../../schemas/viewer.ts';
import { caseFilter } from '../analysis/case-filter.ts';
import { GRADED, IS_TO_BLAME } from '../analysis/sql.ts';
import type { Parameters } from '../duckdb.ts';
import { casePreview, type Place, readCases } from './cases.ts';
import { CASES_PER_PAGE } from './limits.ts';
import type { OpenRun } from './open-run.ts';

const RESULT = 'case_id, candidate, repeat';

const holdsText = (column: string): string => `regexp_matches(${column}, regexp_escape($text), 'i')`;

const HAS_GRADE = `(${RESULT}) IN (
  SELECT (${RESULT}) FROM grades JOIN columns USING (prompt, model) WHERE grader = $grader AND status = $status)`;

const HAS_TEXT = `(
  case_id IN (SELECT case_id FROM cases
    WHERE ${holdsText('case_id')} OR ${holdsText("array_to_string(vars ->> '$.*', chr(10))")})
  OR (${RESULT}) IN (SELECT (${RESULT}) FROM results JOIN columns USING (prompt, model) WHERE ${holdsText('output')}))`;

const IS_UNBLAMED = `(${RESULT}) NOT IN (
  SELECT (${RESULT}) FROM grades JOIN columns USING (prompt, model)
  WHERE ${IS_TO_BLAME})`;

const HAS_CAUSE = {
  grader: 'ending IS NULL',
  cut_off: "ending = 'cut_off'",
  refused: "ending = 'refused'",
  other: `ending IS NULL AND ${IS_UNBLAMED}`,
};

const isOfKind = (at: number): string =>
  `case_id IN (SELECT case_id FROM case_index WHERE (kinds ->> $column${at}) = $value${at})`;

const IS_DISPUTED = `case_id IN (
  SELECT case_id FROM (
    SELECT case_id, avg((status = 'pass')::INT) AS rate FROM cells WHERE ${GRADED}
    GROUP BY case_id, candidate)
  GROUP BY case_id HAVING min(rate) < max(rate))`;

export async function gridPage(open: OpenRun, filter: GridFilter): Promise<GridPage> {
  await open.index();
  const conditions = conditionsOf(filter);
  const [{ total, page } = { total: 0, page: [] }] = await open.rows<{ total: number; page: Place[] }>(
    `WITH matching AS MATERIALIZED (
      SELECT case_id, shard, position FROM case_index
      WHERE case_id IN (SELECT case_id FROM cells WHERE ${conditions.map(([sql]) => sql).join(' AND ')}))
    SELECT (SELECT count(*) FROM matching) AS total,
      coalesce(list({id: case_id, shard: shard} ORDER BY position), []) AS page
    FROM (FROM matching ORDER BY position LIMIT ${CASES_PER_PAGE} OFFSET $offset)`,
    Object.assign({ offset: ((filter.page ?? 1) - 1) * CASES_PER_PAGE }, ...conditions.map(([, values]) => values)),
  );
  if (page.length === 0) return { total, cases: [] };

  const onPage = caseFilter(page.map(({ id }) => id));
  const cells = await open.rows<GridCell & { case_id: string }>(
    `SELECT * EXCLUDE (ending) FROM cells WHERE ${onPage.sql} ORDER BY candidate, repeat`,
    onPage.parameters,
  );
  const cases = (await readCases(open, page)).map((item) => ({
    id: item.id,
    kinds: item.kinds,
    preview: casePreview(item),
    cells: cells.filter(({ case_id }) => case_id === item.id).map(({ case_id, ...cell }) => cell),
  }));
  return { total, cases };
}

function conditionsOf(filter: GridFilter): [sql: string, values: Parameters][] {
  const { status, grader, cause, kind = {}, ids, candidate, text, disagree } = filter;
  const cases = caseFilter(ids);
  const conditions: [string, Parameters][] = [[cases.sql, cases.parameters]];
  if (grader !== undefined) conditions.push([HAS_GRADE, { grader, status: status ?? 'fail' }]);
  else if (status) conditions.push(['status = $status', { status }]);
  if (cause) conditions.push([`status = 'fail' AND ${HAS_CAUSE[cause]}`, {}]);
  for (const [at, [column, value]] of Object.entries(kind).entries())
    conditions.push([isOfKind(at), { [`column${at}`]: jsonPointer(column), [`value${at}`]: value }]);
  if (candidate !== undefined) conditions.push(['candidate = $candidate', { candidate }]);
  if (text) conditions.push([HAS_TEXT, { text }]);
  if (disagree) conditions.push([IS_DISPUTED, {}]);
  return conditions;
}

function jsonPointer(key: string): string {
  return `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
}
