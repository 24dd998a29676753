import type { JsonObject } from '../../schemas/json.ts';
import type { ShardSize } from '../../schemas/shard.ts';
import type { TableName } from '../../schemas/tables.ts';
import { readShardIndex } from '../store/runs.ts';
import { narrowViews, openViews } from '../store/views.ts';
import type { ReportSource } from './report.ts';
import type { Rows } from './rows.ts';

const TABLES: TableName[] = ['results', 'cases'];

/** A join and a sort hold all of their rows in memory, so each is given only this much of a run. */
const SLICE = { results: 50_000, bytes: 16_000_000 };

/** Streams a run's results, with their cases, into a report: by candidate, then in the dataset's order. */
export async function* eachResult<Row = JsonObject>(
  { store, run, summary }: ReportSource,
  columns: string,
  render: (rows: Rows<Row>) => AsyncIterable<string>,
): AsyncGenerator<string> {
  const slices = slicesOf((await readShardIndex(store, run.id)).shards);
  const select = `SELECT ${columns} FROM results JOIN cases USING (run_id, simulated, case_id)`;
  const database = await openViews(store, [run], TABLES);

  async function* chunks(): AsyncGenerator<Row[]> {
    for (const { prompt, model } of summary.candidates) {
      for (const shards of slices) {
        if (slices.length > 1) await narrowViews(database, store, run, { tables: TABLES, shards });
        const sql = `${select} WHERE prompt = $prompt AND model = $model ORDER BY position, repeat`;
        yield* (await database.stream<Row>(sql, { prompt, model })).chunks;
      }
    }
  }

  try {
    const described = await database.rows<{ column_name: string }>(`DESCRIBE ${select}`);
    yield* render({ columns: described.map(({ column_name }) => column_name), chunks: chunks() });
  } finally {
    database.close();
  }
}

function slicesOf(shards: ShardSize[]): number[][] {
  const slices: number[][] = [];
  let filled = 1;
  for (const [shard, { results, bytes }] of shards.entries()) {
    if (filled >= 1) {
      slices.push([]);
      filled = 0;
    }
    slices.at(-1)?.push(shard);
    filled += Math.max(results / SLICE.results, bytes / SLICE.bytes);
  }
  return slices;
}
