import { InputError, messageOf } from '../../lib/errors.ts';
import { rowsAs } from '../../lib/reports/rows.ts';
import { openStore } from '../../lib/store/open.ts';
import { listRuns } from '../../lib/store/runs.ts';
import { TABLE_NAMES, withViews } from '../../lib/store/views.ts';
import { screenOf } from '../../lib/terminal/screen.ts';
import { count } from '../../lib/text.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { ReportingOptions } from '../options.ts';
import { printAll, tell } from '../output.ts';

export default async function query(sql: string, options: ReportingOptions & { csv?: boolean }): Promise<void> {
  const store = await openStore(options.store);
  const runs = await listRuns(store);
  // Opening a view costs a listing of every run, so those that the SQL cannot mean are left out.
  const named = TABLE_NAMES.filter((table) => sql.toLowerCase().includes(table));
  await withViews(store, runs, named.length > 0 ? named : TABLE_NAMES, async (database) => {
    try {
      const format = options.json ? 'json' : options.csv ? 'csv' : 'table';
      await printAll(rowsAs[format](await database.stream<JsonObject>(sql), screenOf(process.stdout)), format);
    } catch (error) {
      throw new InputError(messageOf(error) + hintFor(messageOf(error), sql));
    }
  });

  const simulated = runs.filter((run) => run.simulated).length;
  const unfinished = runs.filter(({ status }) => status !== 'complete').length;
  if (runs.length === 0) tell(`${store.location} holds no runs yet.`);
  if (simulated > 0 && !/simulated/i.test(sql))
    tell(`The views include ${count(simulated, 'simulated run')}; \`WHERE NOT simulated\` leaves those out.`);
  if (unfinished > 0) tell(`The views include ${count(unfinished, 'unfinished run')}, with the results so far.`);
}

function hintFor(message: string, sql: string): string {
  if (/Catalog Error/.test(message)) return `\nThe views are: ${TABLE_NAMES.join(', ')}.`;
  const column = message.match(/Referenced column ("[^"]+") not found/)?.[1];
  if (!column) return '';
  return sql.includes(column)
    ? '\nDouble quotes name a column. Text goes in single quotes.'
    : "\n`DESCRIBE results` lists a view's columns. A dataset's are in `cases`, as vars ->> 'NAME'.";
}
