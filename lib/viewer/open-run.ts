import { listValue } from '@duckdb/node-api';
import pLimit from 'p-limit';
import type { Plan } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import type { Database, Parameters } from '../duckdb.ts';
import { readPlan } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { openViews } from '../store/views.ts';
import { PREVIEW_LENGTH } from './limits.ts';

/** Small copies of the columns that the grid filters on, so that only a search of the text goes back to Parquet. */
const INDEX = `
  CREATE TABLE case_index AS SELECT case_id, position, shard, kinds FROM cases;
  CREATE TABLE cells AS
    SELECT case_id, candidate, repeat, status, score,
      left(output, ${PREVIEW_LENGTH}) AS preview, left(reason, ${PREVIEW_LENGTH}) AS reason
    FROM results JOIN columns USING (prompt, model)`;

/** A run's views, kept open between requests. `columns` numbers its candidates. */
export class OpenRun {
  private readonly inTurn = pLimit(1);
  private indexing: Promise<unknown> | undefined;

  private constructor(
    readonly store: Store,
    readonly run: Run,
    readonly plan: Plan,
    private readonly database: Database,
  ) {}

  static async open(store: Store, run: Run): Promise<OpenRun> {
    const plan = await readPlan(store, run.id);
    const database = await openViews(store, [run], ['cases', 'results', 'grades']);
    await database.rows('SET parquet_metadata_cache = true');
    await database.rows(
      `CREATE TABLE columns AS SELECT unnest($prompts::VARCHAR[]) AS prompt, unnest($models::VARCHAR[]) AS model,
        unnest(range(len($prompts::VARCHAR[]))) AS candidate`,
      {
        prompts: listValue(plan.candidates.map(({ prompt }) => prompt)),
        models: listValue(plan.candidates.map(({ model }) => model)),
      },
    );
    return new OpenRun(store, run, plan, database);
  }

  rows<Row>(sql: string, parameters?: Parameters): Promise<Row[]> {
    return this.inTurn(() => this.database.rows<Row>(sql, parameters));
  }

  /** Makes the tables `case_index` and `cells`, once. */
  async index(): Promise<void> {
    this.indexing ??= this.rows(INDEX);
    await this.indexing;
  }

  close(): void {
    this.database.close();
  }
}
