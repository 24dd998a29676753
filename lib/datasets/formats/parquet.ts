import { access } from 'node:fs/promises';
import { DuckDBInstance, quotedIdentifier } from '@duckdb/node-api';
import { InputError, messageOf } from '../../errors.ts';
import { nameColumns } from '../columns.ts';
import type { Entry, Format, Source } from '../format.ts';
import { parseRecord } from '../json-record.ts';
import { shownPath, unreadable } from '../text.ts';

export const format: Format = { isTabular: true, read };

/** A folder named like "date=2030-01-01" must not add a column. */
const TABLE = 'read_parquet($1, hive_partitioning = false)';

async function* read({ file, expectedColumns }: Source): AsyncGenerator<Entry[]> {
  await access(file).catch((error) => Promise.reject(unreadable(file, error)));
  const database = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' });
  const connection = await database.connect();
  // DuckDB takes every path for a glob.
  const path = file.replace(/[*?[]/g, '[$&]');
  try {
    const written = (await connection.run(`FROM ${TABLE} LIMIT 0`, [path])).columnNames();
    const names = nameColumns(written, expectedColumns, shownPath(file));
    const fields = written.map(
      (column, index) => `${quotedIdentifier(names[index] || column)} := ${quotedIdentifier(column)}`,
    );
    const result = await connection.stream(`SELECT to_json(struct_pack(${fields.join(', ')})) FROM ${TABLE}`, [path]);
    let row = 0;
    for await (const chunk of result) yield chunk.getColumnValues(0).map((json) => parseRecord(String(json), ++row));
  } catch (error) {
    if (error instanceof InputError) throw error;
    const [cause] = messageOf(error).split('\n');
    throw new InputError(`${shownPath(file)} cannot be read as Parquet (${cause}). Export it again.`);
  } finally {
    connection.closeSync();
    database.closeSync();
  }
}
