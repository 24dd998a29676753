import type { JsonObject } from '../../schemas/json.ts';
import { openViews } from '../store/views.ts';
import type { ReportSource } from './report.ts';
import type { Rows } from './rows.ts';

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
