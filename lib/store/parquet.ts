import { Writable } from 'node:stream';
import parquet from '@dsnp/parquetjs';
import { type Column, type ColumnType, type Row, TABLES, type TableName } from '../../schemas/tables.ts';
import { keys } from './layout.ts';
import type { Store } from './store.ts';

const PARQUET_TYPES = {
  text: 'UTF8',
  json: 'UTF8',
  integer: 'INT32',
  number: 'DOUBLE',
  boolean: 'BOOLEAN',
  timestamp: 'TIMESTAMP_MILLIS',
} as const satisfies Record<ColumnType, string>;

function schemaOf(columns: Record<string, Column>): parquet.ParquetSchema {
  const fields = Object.entries(columns).map(([name, column]) => {
    const type = PARQUET_TYPES[column.replace('?', '') as ColumnType];
    // Statistics would copy whole outputs into each footer, as a column's least and greatest values.
    return [name, { type, optional: column.endsWith('?'), statistics: false }];
  });
  return new parquet.ParquetSchema(Object.fromEntries(fields));
}

/** Writes, or replaces, one shard's part of a run's table. A table with a single part calls it shard 0. */
export async function writeTablePart<T extends TableName>(
  store: Store,
  part: { runId: string; table: T; shard: number },
  rows: Row<T>[],
): Promise<void> {
  const key = keys.tablePart(part.runId, part.table, part.shard);
  if (rows.length === 0) return store.remove(key);

  const chunks: Buffer[] = [];
  const sink = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      chunks.push(chunk);
      done();
    },
  });
  const writer = await parquet.ParquetWriter.openStream(schemaOf(TABLES[part.table]), sink as never, {
    pageIndex: false,
    rowGroupSize: rows.length,
  });
  for (const row of rows) await writer.appendRow(row);
  await writer.close();
  await store.write(key, Buffer.concat(chunks));
}
