import type { Candidate, Plan } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import type { GraderSummary, GroupSummary, MeasuredCandidate } from '../../schemas/summary.ts';
import type { Database } from '../duckdb.ts';
import { readStops } from '../race/stops.ts';
import { isSameCandidate } from '../run/results.ts';
import { readShardIndex } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { readTallies, sumTallies, type Tally } from '../store/tally.ts';
import { withViews } from '../store/views.ts';
import { figuresOf, outcomesOf, type Totals, tidy, totalsSql } from './figures.ts';
import { OUTCOME_COUNTS } from './sql.ts';

/** A column with more values than this names cases, not kinds of them. The commonest are kept. */
const MOST_GROUPS = 200;

export interface Measures {
  candidates: MeasuredCandidate[];
  tally: Tally;
}

export function measureRun(store: Store, run: Run, plan: Plan): Promise<Measures> {
  return withViews(store, [run], ['results', 'grades', 'cases'], async (database) => {
    const totals = await database.rows<Candidate & Totals>(totalsSql('FROM results', 'prompt, model'));
    const graders = await measureGraders(database);
    const groups = plan.groupBy.length > 0 ? await measureGroups(database) : [];
    const { resultsByCandidate } = await readShardIndex(store, run.id);
    const stops = run.settings.earlyStop ? await readStops(store, run.id) : undefined;

    const candidates = plan.candidates.map((candidate, at): MeasuredCandidate => {
      const own = <Row extends Candidate>(rows: Row[]): Omit<Row, keyof Candidate>[] =>
        rows.filter((row) => isSameCandidate(row, candidate)).map(({ prompt, model, ...rest }) => rest);
      const [counted] = own(totals);
      const figures = figuresOf(counted);
      const { passed, failed, errors, ungraded } = figures;
      const missing = (resultsByCandidate[at] ?? 0) - (passed + failed + errors + ungraded);
      const stop = stops?.get(at);
      if (!stop) return { ...candidate, ...figures, pending: missing, graders: own(graders), groups: own(groups) };
      // Its skipped results are in the tables only once the run has ended.
      const partial = figuresOf({ passed, failed, errors, ...counted, skipped: missing });
      return { ...candidate, ...partial, pending: 0, graders: [], groups: [], early_stop: stop };
    });
    return { candidates, tally: sumTallies((await readTallies(store, run.id)).values()) };
  });
}

async function measureGraders(database: Database): Promise<(Candidate & GraderSummary)[]> {
  const rows = await database.rows<Candidate & GraderSummary & { only_marks: boolean }>(`
    SELECT prompt, model, grader, any_value(parent) AS parent, bool_or(judged) AS judged, ${OUTCOME_COUNTS},
      avg(score) AS mean_score, bool_or(status = 'scored') AND passed = 0 AS only_marks,
      CASE WHEN count(scale_max) > 0 THEN [min(scale_min), max(scale_max)] END AS scale
    FROM grades GROUP BY ALL ORDER BY grader`);
  // A grader that only gives marks still fails an empty reply, which does not make its pass rate 0.
  return rows.map(({ only_marks, ...row }) => ({
    ...row,
    pass_rate: only_marks ? null : outcomesOf(row).pass_rate,
    mean_score: tidy(row.mean_score),
  }));
}

async function measureGroups(database: Database): Promise<(Candidate & GroupSummary)[]> {
  const source = `
    WITH kinds AS (SELECT case_id, kind.key AS "column", kind.value ->> '$' AS value FROM cases, json_each(kinds) kind),
    commonest AS (SELECT "column", value FROM kinds GROUP BY ALL ORDER BY count(*) DESC, 1, 2 LIMIT ${MOST_GROUPS})
    FROM results JOIN kinds USING (case_id) SEMI JOIN commonest USING ("column", value)`;
  const rows = await database.rows<Candidate & Totals & { column: string; value: string }>(
    totalsSql(source, 'prompt, model, "column", value'),
  );
  return rows.map(({ prompt, model, column, value, ...totals }) => ({
    prompt,
    model,
    column,
    value,
    ...figuresOf(totals),
  }));
}
