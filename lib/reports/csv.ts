import { eachResult } from './each-result.ts';
import type { ReportSource } from './report.ts';
import { rowsAs } from './rows.ts';

export function csvReport(source: ReportSource): AsyncIterable<string> {
  const columns = `run_id, simulated, case_id, prompt, model, repeat, status, score, reason, output, vars::VARCHAR AS vars,
    cost_usd, judge_cost_usd, latency_ms, input_tokens, output_tokens, stop_reason, cached`;
  return eachResult(source, columns, rowsAs.csv);
}
