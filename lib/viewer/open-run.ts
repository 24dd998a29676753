import { listValue } from '@duckdb/node-api';
import pLimit from 'p-limit';
import type { Plan } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import { ENDING } from '../analysis/sql.ts';
import type { Database, Parameters } from '../duckdb.ts';
import { readPlan } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { openViews } from '../store/views.ts';
import { PREVIEW_LENGTH } from './limits.ts';

/** Small copies of the columns that the grid filters on, so that only a search of the text goes back to Parquet. */
const INDEX = `
  CREATE TABLE IF NOT EXISTS case_index AS SELECT case_id, position, shard, kinds FROM cases;
  CREATE TABLE IF NOT EXISTS cells AS
    SELECT case_id, candidate, repeat, status, score, ${ENDING} AS ending,
      left(output, ${PREVIEW_LENGTH}) AS preview, left(reason, ${PREVIEW_LENGTH}) AS reason
    FROM results JOIN columns USING (prompt, model)`;

/** A run's views, kept open between requests. `columns` numbers its candidates. */
export class OpenRun {
  private readonly inTurn = pLimit(1);
  private readonly remembered = new Map<string, Promise<unknown>>();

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

  /** Does a piece of work once, unless it fails. */
  once<T>(name: string, work: () => Promise<T>): Promise<T> {
    if (!this.remembered.has(name)) {
      const working = work();
      this.remembered.set(name, working);
      working.catch(() => this.remembered.delete(name));
    }
    return this.remembered.get(name) as Promise<T>;
  }

  /** Makes the tables `case_index` and `cells`. */
  async index(): Promise<void> {
    await this.once('index', () => this.rows(INDEX));
  }

  close(): void {
    this.database.close();
  }
}
