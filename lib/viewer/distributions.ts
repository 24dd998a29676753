import type { Distribution } from '../../schemas/viewer.ts';
import type { OpenRun } from './open-run.ts';

const BINS = 10;

/** The scores of whole results, then of each grader that gives more than a yes or a no. */
export function distributionsOf(open: OpenRun): Promise<Distribution[]> {
  return open.rows<Distribution>(`
    WITH marks AS MATERIALIZED (
      SELECT grader, prompt, model, score, count(*) AS results, min(scale_min) AS low, max(scale_max) AS high
      FROM (
        SELECT NULL AS grader, prompt, model, score, 0 AS scale_min, 1 AS scale_max FROM results
        UNION ALL SELECT grader, prompt, model, score, scale_min, scale_max FROM grades)
      WHERE isfinite(score) GROUP BY ALL
    ),
    spans AS (
      SELECT grader, least(coalesce(min(low), 0), min(score)) AS low, greatest(coalesce(max(high), 1), max(score)) AS high,
        bool_and(score = round(score)) AS is_whole
      FROM marks GROUP BY grader
    ),
    scales AS (
      SELECT grader, low, high, if(is_whole AND high - low <= ${BINS}, 1, (high - low) / ${BINS}) AS step
      FROM spans WHERE grader IS NULL OR NOT is_whole OR high - low > 1
    ),
    bins AS (
      SELECT s.grader, s.low, s.high, step, prompt, model, s.low + round((score - s.low) / step) * step AS bin,
        sum(results) AS results
      FROM marks m JOIN scales s ON m.grader IS NOT DISTINCT FROM s.grader GROUP BY ALL
    )
    SELECT grader, [low, high] AS scale, step,
      list({prompt: prompt, model: model, score: bin, results: results} ORDER BY prompt, model, bin) AS bins
    FROM bins GROUP BY grader, low, high, step ORDER BY grader NULLS FIRST`);
}
