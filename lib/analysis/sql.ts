// Pieces of SQL that hold a rule, so that every query has the same one.

/** The columns that name a result within a run. */
export const RESULT = 'case_id, prompt, model, repeat';

/** What a pass rate counts. */
export const GRADED = "status IN ('pass', 'fail')";

/** A grade that a result's fail or error can be put down to. */
export const IS_TO_BLAME = "status IN ('fail', 'error') AND parent IS NULL AND weight > 0";

export const OUTCOME_COUNTS = `
  count(*) FILTER (status = 'pass') AS passed,
  count(*) FILTER (status = 'fail') AS failed,
  count(*) FILTER (status = 'error') AS errors`;

export const IS_CUT_OFF = "stop_reason IN ('max_tokens', 'model_context_window_exceeded')";

export const ENDING = `CASE WHEN ${IS_CUT_OFF} THEN 'cut_off' WHEN stop_reason = 'refusal' THEN 'refused' END`;
