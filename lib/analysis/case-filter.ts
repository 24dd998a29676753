import type { Parameters } from '../duckdb.ts';

/** An SQL condition that keeps these cases, or every case, with the parameter that it needs. */
export function caseFilter(caseIds: string[] | undefined): { sql: string; parameters: Parameters } {
  if (!caseIds) return { sql: 'true', parameters: {} };
  return {
    sql: `case_id IN (SELECT unnest(from_json($case_ids, '["VARCHAR"]')))`,
    parameters: { case_ids: JSON.stringify(caseIds) },
  };
}
