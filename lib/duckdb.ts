import {
  type DuckDBConnection,
  DuckDBDecimalValue,
  DuckDBInstance,
  type DuckDBValue,
  type DuckDBValueConverter,
  JsonDuckDBValueConverter,
} from '@duckdb/node-api';
import type { Json } from '../schemas/json.ts';
import { messageOf } from './errors.ts';

export type Parameters = Record<string, DuckDBValue>;

/** DuckDB's own JSON conversion, but with numbers as numbers wherever a double holds them exactly. */
const toJson: DuckDBValueConverter<Json> = (value, type, converter) => {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof DuckDBDecimalValue) return value.toDouble();
  return JsonDuckDBValueConverter(value, type, converter);
};

/** An in-memory DuckDB that never downloads an extension. */
export class Database {
  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
  ) {}

  static async open(): Promise<Database> {
    const instance = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' });
    return new Database(instance, await instance.connect());
  }

  /** Values go in `parameters`, as `$name`, and never into the SQL. */
  async rows<Row>(sql: string, parameters?: Parameters): Promise<Row[]> {
    const reader = await despiteRewrites(() => this.connection.runAndReadAll(sql, parameters));
    return reader.convertRowObjects(toJson) as Row[];
  }

  /** For more rows than should be in memory at once. */
  async stream<Row>(
    sql: string,
    parameters?: Parameters,
  ): Promise<{ columns: string[]; chunks: AsyncIterable<Row[]> }> {
    const result = await despiteRewrites(() => this.connection.stream(sql, parameters));
    const chunks = result.yieldConvertedRowObjects(toJson) as AsyncIterable<Row[]>;
    return { columns: result.deduplicatedColumnNames(), chunks };
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }
}

/** DuckDB opens a file more than once, and a run under way may replace it in between. */
async function despiteRewrites<T>(read: () => Promise<T>, triesLeft = 3): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (triesLeft === 0 || !/TProtocolException|IO Error|\.parquet/.test(messageOf(error))) throw error;
    return despiteRewrites(read, triesLeft - 1);
  }
}
