import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { quotedString } from '@duckdb/node-api';
import pLimit from 'p-limit';
import type { Run } from '../../schemas/run.ts';
import { type Column, type ColumnType, TABLES, type TableName } from '../../schemas/tables.ts';
import { Database } from '../duckdb.ts';
import { keys } from './layout.ts';
import { isAbandoned } from './runs.ts';
import type { Store } from './store.ts';

export const TABLE_NAMES = Object.keys(TABLES) as TableName[];

const SQL_TYPES: Record<ColumnType, string> = {
  text: 'VARCHAR',
  json: 'JSON',
  integer: 'INTEGER',
  number: 'DOUBLE',
  boolean: 'BOOLEAN',
  timestamp: 'TIMESTAMP',
};

/** A database with a view over these runs' Parquet for each of `tables`. The caller closes it. */
export async function openViews(store: Store, runs: Run[], tables: TableName[] = TABLE_NAMES): Promise<Database> {
  const opening = Database.open();
  // A run that died has replies in its journals that never reached Parquet. A live one's tables are its own to write.
  for (const run of runs.filter(isAbandoned)) await (await import('./shard-tables.ts')).refreshTables(store, run);
  const views = await Promise.all(tables.map(async (table) => viewOf(table, await partsOf(store, runs, table))));
  const database = await opening;
  for (const view of views) await database.rows(view);
  return database;
}

export async function withViews<T>(
  store: Store,
  runs: Run[],
  tables: TableName[],
  use: (database: Database) => Promise<T>,
): Promise<T> {
  const database = await openViews(store, runs, tables);
  try {
    return await use(database);
  } finally {
    database.close();
  }
}

/** Points these views at some of one run's shards, so that a query opens no other file. */
export async function narrowViews(
  database: Database,
  store: Store,
  run: Run,
  { tables, shards }: { tables: TableName[]; shards: number[] },
): Promise<void> {
  for (const table of tables) {
    const parts = (await partsOf(store, [run], table)).filter((path) =>
      shards.includes(Number.parseInt(basename(path), 10)),
    );
    await database.rows(viewOf(table, parts));
  }
}

async function partsOf(store: Store, runs: Run[], table: TableName): Promise<string[]> {
  const parts = await pLimit(16).map(runs, async ({ id }) => {
    const folder = await store.materialize(keys.table(id, table));
    const names = existsSync(folder) ? readdirSync(folder).sort() : [];
    return names.filter((name) => name.endsWith('.parquet')).map((name) => join(folder, name));
  });
  return parts.flat();
}

function viewOf(table: TableName, paths: string[]): string {
  const columns = Object.entries<Column>(TABLES[table]).map(([name, column]) => {
    const type = SQL_TYPES[column.replace('?', '') as ColumnType];
    return `${paths.length > 0 ? `"${name}"` : 'NULL'}::${type} AS "${name}"`;
  });
  const literal = (path: string): string => quotedString(path.replace(/[*?[]/g, '[$&]'));
  const source = paths.length > 0 ? `FROM read_parquet([${paths.map(literal)}], hive_partitioning = false)` : 'LIMIT 0';
  return `CREATE OR REPLACE VIEW ${table} AS SELECT ${columns.join(', ')} ${source}`;
}
