import type { ErrorGroup, FailingCandidate, Failures, FlakyCase, Worth } from '../../schemas/failures.ts';
import type { Candidate } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import type { Summary } from '../../schemas/summary.ts';
import type { Database } from '../duckdb.ts';
import { isSameCandidate } from '../run/results.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';
import { caseFilter } from './case-filter.ts';
import { groupFailures } from './failure-groups.ts';
import { outcomesOf, tidy } from './figures.ts';
import { ENDING, GRADED, OUTCOME_COUNTS, RESULT } from './sql.ts';
import { loadSummary } from './summary.ts';
import { cheapestMiss, worthOfMending } from './worth.ts';

const MOST_LISTED = 100;

export interface FailureOptions {
  /** A prompt, a model, or both. */
  candidate?: Partial<Candidate>;
  /** Looks at these cases and no others. */
  caseIds?: string[];
  /** For each group. Default: 3. */
  examples?: number;
  /** For each candidate. Default: 20. */
  groups?: number;
}

/** A run's failures by candidate, kind of case and grader, with flaky cases and errors apart. */
export async function findFailures(store: Store, run: Run, options: FailureOptions = {}): Promise<Failures> {
  const summary = await loadSummary(store, run);
  const focus = cheapestMiss(summary, options.candidate);
  return withViews(store, [run], ['results', 'grades', 'cases'], async (database) => {
    await choose(database, options);
    const candidates = await countOutcomes(database, summary);
    const { groups, total } = await groupFailures(database, options.groups ?? 20, options.examples ?? 3);
    return {
      run_id: run.id,
      pipeline: run.pipeline,
      simulated: run.simulated,
      min_pass_rate: summary.min_pass_rate,
      selected: summary.selected,
      focus: focus ? { prompt: focus.prompt, model: focus.model } : null,
      candidates,
      groups: groups.map(({ mendableInAllKinds, ...group }) => {
        const candidate = candidates.find((row) => isSameCandidate(row, group));
        const worthOf = (mendable: number): Worth | null =>
          candidate ? worthOfMending(candidate, mendable, summary) : null;
        return { ...group, if_mended: worthOf(group.mendable), if_mended_in_all_kinds: worthOf(mendableInAllKinds) };
      }),
      total_groups: total,
      flaky: await database.rows<FlakyCase>(
        `SELECT * EXCLUDE (errors) FROM flaky ORDER BY failed DESC, case_id, prompt, model LIMIT ${MOST_LISTED}`,
      ),
      errors: candidates.some(({ errors }) => errors > 0) ? await groupErrors(database) : [],
    };
  });
}

/** Copies the results in question, less their texts, into the table `chosen`. */
async function choose(database: Database, { candidate, caseIds }: FailureOptions): Promise<void> {
  const cases = caseFilter(caseIds);
  await database.rows(
    `CREATE TABLE chosen AS
    SELECT case_id, prompt, model, repeat, status, cost_usd, results.shard, position, kinds::VARCHAR AS kinds,
      ${ENDING} AS ending
    FROM results JOIN cases USING (case_id)
    WHERE ${cases.sql} AND prompt = coalesce($prompt, prompt) AND model = coalesce($model, model)`,
    { ...cases.parameters, prompt: candidate?.prompt ?? null, model: candidate?.model ?? null },
  );
  await database.rows(`
    CREATE TABLE flaky AS SELECT prompt, model, case_id, ${OUTCOME_COUNTS} FROM chosen
    WHERE (SELECT max(repeat) FROM chosen) > 0 GROUP BY ALL HAVING passed > 0 AND failed > 0`);
}

async function countOutcomes(database: Database, summary: Summary): Promise<FailingCandidate[]> {
  const rows = await database.rows<Omit<FailingCandidate, 'skipped' | 'pass_rate'>>(`
    WITH counts AS (
      SELECT prompt, model, ${OUTCOME_COUNTS},
        count(*) FILTER (ending = 'cut_off') AS cut_off, count(*) FILTER (ending = 'refused') AS refused,
        CASE WHEN bool_and(cost_usd IS NOT NULL) FILTER (${GRADED})
          THEN sum(cost_usd) FILTER (status <> 'ungraded') END AS cost_usd
      FROM chosen GROUP BY ALL
    )
    SELECT *, (SELECT count(*) FROM flaky WHERE (prompt, model) = (counts.prompt, counts.model)) AS flaky_cases FROM counts`);
  return summary.candidates.flatMap((whole) => {
    const row = rows.find((one) => isSameCandidate(one, whole));
    if (!row) return [];
    // Skipped results are in the tables only once the run has ended.
    const { skipped } = whole;
    return { ...row, skipped, cost_usd: tidy(row.cost_usd), pass_rate: skipped > 0 ? null : outcomesOf(row).pass_rate };
  });
}

function groupErrors(database: Database): Promise<ErrorGroup[]> {
  return database.rows(`
    SELECT reason, count(*) AS errors, min(case_id) AS case_id
    FROM results SEMI JOIN chosen USING (${RESULT}) WHERE status = 'error'
    GROUP BY ALL ORDER BY errors DESC, reason LIMIT ${MOST_LISTED}`);
}
