import { Writable } from 'node:stream';
import parquet from '@dsnp/parquetjs';
import { toPrimitive } from '@dsnp/parquetjs/dist/lib/types.js';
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
  const schema = schemaOf(TABLES[part.table]);
  const writer = await parquet.ParquetWriter.openStream(schema, sink as never, { pageIndex: false });
  writer.rowBuffer = byColumn(schema, rows);
  await writer.close();
  await store.write(key, Buffer.concat(chunks));
}

/** The buffer that `appendRow` would build. That makes a set and three arrays for every cell, and is several times slower. */
function byColumn(schema: parquet.ParquetSchema, rows: Record<string, unknown>[]): parquet.ParquetWriter['rowBuffer'] {
  const columns = schema.fieldList.map((field) => {
    const cells = rows.map((row) => row[field.name] ?? null);
    const present = cells.filter((cell) => cell !== null);
    if (field.dLevelMax === 0 && present.length < cells.length) throw new Error(`A row has no ${field.name}.`);
    const column = {
      values: present.map((cell) => toPrimitive(field.originalType ?? field.primitiveType, cell, field)),
      dlevels: cells.map((cell) => (cell === null ? 0 : field.dLevelMax)),
      rlevels: cells.map(() => 0),
      distinct_values: new Set(),
      count: cells.length,
    };
    return [field.name, column];
  });
  const pages = Object.fromEntries(schema.fieldList.map(({ name }) => [name, []]));
  return { rowCount: rows.length, pageRowCount: rows.length, columnData: Object.fromEntries(columns), pages };
}
