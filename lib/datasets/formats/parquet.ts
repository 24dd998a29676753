import { access } from 'node:fs/promises';
import { quotedIdentifier } from '@duckdb/node-api';
import { Database } from '../../duckdb.ts';
import { InputError, messageOf } from '../../errors.ts';
import { nameColumns } from '../columns.ts';
import type { Entry, Format, Source } from '../format.ts';
import { parseRecord } from '../json-record.ts';
import { shownPath, unreadable } from '../text.ts';

export const format: Format = { isTabular: true, read };

type Column = { column_name: string; column_type: string };

/** A folder named like "date=2030-01-01" must not add a column. */
const TABLE = 'read_parquet($path, hive_partitioning = false)';

async function* read({ file, expectedColumns }: Source): AsyncGenerator<Entry[]> {
  await access(file).catch((error) => Promise.reject(unreadable(file, error)));
  const database = await Database.open();
  // DuckDB takes every path for a glob.
  const path = file.replace(/[*?[]/g, '[$&]');
  try {
    // The rows are read once and slowly, so reading ahead or keeping them would only fill the memory.
    await database.rows('SET threads = 1; SET enable_external_file_cache = false');
    const described = await database.rows<Column>(`DESCRIBE FROM ${TABLE}`, { path });
    const written = described.map((column) => column.column_name);
    const names = nameColumns(written, expectedColumns, shownPath(file));
    const fields = described.map(
      (column, index) => `${quotedIdentifier(names[index] || column.column_name)} := ${valueIn(column)}`,
    );
    // As JSON text, a row meets the same limits and number rules as a line of JSONL.
    const sql = `SELECT to_json(struct_pack(${fields.join(', ')}))::VARCHAR AS json FROM ${TABLE}`;
    const { chunks } = await database.stream<{ json: string }>(sql, { path });
    let row = 0;
    for await (const chunk of chunks) yield chunk.map(({ json }) => parseRecord(json, ++row));
  } catch (error) {
    if (error instanceof InputError) throw error;
    const [cause] = messageOf(error).split('\n');
    throw new InputError(`${shownPath(file)} cannot be read as Parquet (${cause}). Export it again.`);
  } finally {
    database.close();
  }
}

/** A 32-bit 0.1 would be widened to 0.10000000149011612. Going through text keeps the digits that were written. */
function valueIn({ column_name, column_type }: Column): string {
  return quotedIdentifier(column_name) + (column_type === 'FLOAT' ? '::VARCHAR::DOUBLE' : '');
}
