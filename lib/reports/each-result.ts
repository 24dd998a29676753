import type { JsonObject } from '../../schemas/json.ts';
import { openViews } from '../store/views.ts';
import type { ReportSource } from './report.ts';
import { type Rows, rowsAs } from './rows.ts';

/** Streams a run's results, with their cases, into a report: by candidate, then in the dataset's order. */
export async function* eachResult<Row = JsonObject>(
  { store, run }: ReportSource,
  columns: string,
  render: (rows: Rows<Row>) => AsyncIterable<string>,
): AsyncGenerator<string> {
  const database = await openViews(store, [run], ['results', 'cases']);
  try {
    const source = 'results JOIN cases USING (run_id, simulated, case_id)';
    yield* render(
      await database.stream<Row>(`SELECT ${columns} FROM ${source} ORDER BY prompt, model, position, repeat`),
    );
  } finally {
    database.close();
  }
}

export function csvReport(source: ReportSource): AsyncIterable<string> {
  const columns = `run_id, simulated, case_id, prompt, model, repeat, status, score, reason, output, vars::VARCHAR AS vars,
    cost_usd, judge_cost_usd, latency_ms, input_tokens, output_tokens, stop_reason, cached`;
  return eachResult(source, columns, rowsAs.csv);
}
