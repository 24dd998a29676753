import type { Figures, Outcomes } from '../../schemas/summary.ts';
import { costPerSuccessInterval, tInterval, wilson } from '../statistics/intervals.ts';
import { GRADED, IS_CUT_OFF, OUTCOME_COUNTS } from './sql.ts';

/** A total is unknown if a part of it is. A call that failed outright has no cost to know. */
const total = (column: string, filter = 'true'): string =>
  `CASE WHEN bool_and(${column} IS NOT NULL OR output IS NULL) THEN coalesce(sum(${column}) FILTER (${filter}), 0) END`;

/** The totals behind `Figures` for each value of `keys`, with the case as the unit of every spread. */
export function totalsSql(source: string, keys: string): string {
  return `
    WITH source AS (${source}),
    by_case AS (
      SELECT ${keys}, avg(score) AS score,
        avg((status = 'pass')::INT) FILTER (${GRADED}) AS rate, avg(cost_usd) FILTER (${GRADED}) AS cost
      FROM source WHERE ${GRADED} OR score IS NOT NULL AND status = 'ungraded'
      GROUP BY ${keys}, case_id
    ),
    spreads AS (
      SELECT ${keys}, avg(score) AS mean_score, stddev_samp(score) AS score_deviation, count(score) AS scored_cases,
        avg(cost) AS mean_cost, stddev_samp(cost) AS cost_deviation, corr(cost, rate) AS correlation
      FROM by_case GROUP BY ALL
    ),
    totals AS (
      SELECT ${keys}, ${OUTCOME_COUNTS},
        count(*) FILTER (status = 'ungraded') AS ungraded,
        count(*) FILTER (status = 'skipped') AS skipped,
        count(DISTINCT case_id) FILTER (${GRADED}) AS cases,
        ${total('cost_usd')} AS cost_usd,
        ${total('cost_usd', "status <> 'ungraded'")} AS graded_cost_usd,
        ${total('judge_cost_usd')} AS judge_cost_usd,
        quantile_cont(latency_ms, 0.5) AS latency_p50_ms,
        quantile_cont(latency_ms, 0.95) AS latency_p95_ms,
        count(*) FILTER (${IS_CUT_OFF}) AS cut_off,
        count(*) FILTER (stop_reason = 'refusal') AS refused
      FROM source GROUP BY ALL
    )
    FROM totals LEFT JOIN spreads USING (${keys}) ORDER BY ${keys}`;
}

type Counts = Pick<Outcomes, 'passed' | 'failed' | 'errors'>;

export type Totals = Partial<Figures> &
  Counts & {
    graded_cost_usd?: number | null;
    score_deviation?: number | null;
    scored_cases?: number | null;
    mean_cost?: number | null;
    cost_deviation?: number | null;
    correlation?: number | string | null;
  };

export function outcomesOf({ passed, failed, errors }: Counts): Outcomes {
  return { passed, failed, errors, pass_rate: passed + failed > 0 ? passed / (passed + failed) : null };
}

export function figuresOf(totals: Totals = { passed: 0, failed: 0, errors: 0 }): Figures {
  const { cases = 0, skipped = 0, graded_cost_usd: gradedCostUsd = null } = totals;
  // A candidate is stopped early because it did badly, so what it had by then is no fair estimate.
  const isFair = skipped === 0;
  const rate = isFair ? outcomesOf(totals).pass_rate : null;
  const meanScore = isFair ? (totals.mean_score ?? null) : null;
  const costPerSuccess = rate && gradedCostUsd !== null ? tidy(gradedCostUsd / totals.passed) : null;

  const rateInterval = rate === null ? null : wilson(rate, cases);
  const scores = { mean: meanScore ?? 0, deviation: totals.score_deviation ?? 0, size: totals.scored_cases ?? 0 };
  const scoreInterval = meanScore === null ? null : tInterval(scores);
  const costs = { mean: totals.mean_cost ?? 0, deviation: totals.cost_deviation ?? 0, size: cases };
  const costInterval =
    rate && costPerSuccess !== null
      ? costPerSuccessInterval(costPerSuccess, rate, costs, Number(totals.correlation) || 0)
      : null;

  return {
    ...outcomesOf(totals),
    pass_rate: rate,
    ungraded: totals.ungraded ?? 0,
    skipped,
    cases,
    ci_low: rateInterval?.[0] ?? null,
    ci_high: rateInterval?.[1] ?? null,
    mean_score: tidy(meanScore),
    score_ci_low: tidy(scoreInterval?.[0]),
    score_ci_high: tidy(scoreInterval?.[1]),
    cost_usd: tidy(totals.cost_usd),
    judge_cost_usd: tidy(totals.judge_cost_usd),
    cost_per_success_usd: costPerSuccess,
    cost_per_success_low_usd: tidy(costInterval?.[0]),
    cost_per_success_high_usd: tidy(costInterval?.[1]),
    latency_p50_ms: tidy(totals.latency_p50_ms),
    latency_p95_ms: tidy(totals.latency_p95_ms),
    cut_off: totals.cut_off ?? 0,
    refused: totals.refused ?? 0,
  };
}

/** The last digits of a sum depend on the order of its terms, and must not decide a tie or differ between reruns. */
export function tidy(value: number | null | undefined): number | null {
  return typeof value === 'number' ? Number(value.toPrecision(12)) : null;
}
