import { hash } from 'node:crypto';
import type { Run } from '../../schemas/run.ts';
import { caseFilter } from '../analysis/case-filter.ts';
import { type DatasetRecord, readDataset } from '../datasets/read.ts';
import { InputError } from '../errors.ts';
import { asText } from '../json.ts';
import { csvSheet } from '../reports/spreadsheet.ts';
import type { Store } from '../store/store.ts';
import { withViews } from '../store/views.ts';
import { quote } from '../text.ts';
import { type SampledOutput, standardOf, variablesOf } from './sample.ts';
import { type Labels, type NewLabel, readLabels, saveLabels } from './store.ts';

const NARROWING = ['prompt', 'model', 'repeat'] as const;
const COLUMNS = ['case_id', 'label', 'note', ...NARROWING, 'run_id', 'output_id'];

type Written = Record<'case_id' | 'output' | (typeof NARROWING)[number], string>;

interface SheetRow {
  origin: string;
  label: 'pass' | 'fail';
  cell(column: string): string;
}

/** A sample as CSV, with a `label` column to fill in and bring back. It does not say which candidate wrote what. */
export function labelSheet(run: Run, sample: SampledOutput[], labels: Labels): string {
  const rows = sample.map((one) => {
    const { case_id, item, output } = one;
    const { label, note } = labels.find(case_id, output) ?? {};
    const input = variablesOf(one).map(([name, text]) => `${name}: ${text}`);
    return [case_id, label, note, input.join('\n'), output, standardOf(item), run.id, outputIdOf(one)];
  });
  return csvSheet([['case_id', 'label', 'note', 'input', 'output', 'standard', 'run_id', 'output_id'], ...rows]);
}

/** A spreadsheet rewrites a case id that looks like a number or a date, and leaves this alone. */
function outputIdOf({ case_id, output }: SampledOutput): string {
  return `id_${hash('sha256', `${case_id}\x1f${output}`).slice(0, 16)}`;
}

const OUTPUT_ID = "'id_' || left(sha256(case_id || chr(31) || output), 16)";

/** Stores a file's labels against this run's outputs: all of them, or none if a row is wrong. Returns how many. */
export async function importLabels(store: Store, run: Run, file: string): Promise<number> {
  const rows: SheetRow[] = [];
  for await (const record of readDataset(file, { expectedColumns: COLUMNS })) {
    const row = readRow(record, run);
    if (row) rows.push(row);
  }
  if (rows.length === 0) throw new InputError(`${file} has no labels. Write pass or fail in its "label" column.`);

  const outputs = await outputsByCase(
    store,
    run,
    rows.flatMap((row) => spellings(row.cell('case_id'))),
  );
  const identified = await outputsById(store, run, rows.map((row) => row.cell('output_id')).filter(Boolean));
  const labels = new Map<string, NewLabel & { origin: string }>();
  for (const row of rows) {
    const { case_id: caseId, output } = identified.get(row.cell('output_id')) ?? outputMeant(row, run, outputs);
    const key = JSON.stringify([caseId, output]);
    const earlier = labels.get(key);
    if (earlier && earlier.label !== row.label) {
      throw new InputError(
        `${row.origin}: ${earlier.origin} gives this same output the other label. Keep one of them.`,
      );
    }
    labels.set(key, { caseId, output, label: row.label, note: row.cell('note') || earlier?.note, origin: row.origin });
  }

  const known = await readLabels(store, run);
  const isNews = ({ caseId, output, label, note }: NewLabel): boolean => {
    const stored = known.find(caseId, output);
    return stored?.label !== label || (Boolean(note) && note !== stored.note);
  };
  await saveLabels(store, run, [...labels.values()].filter(isNews));
  return labels.size;
}

/** Undefined for a row that is not labelled yet. */
function readRow({ fields, origin, isTabular }: DatasetRecord, run: Run): SheetRow | undefined {
  const cell = (column: string): string => asText(fields[column] ?? '');
  for (const column of isTabular ? ['case_id', 'label'] : ['case_id']) {
    if (column in fields) continue;
    throw new InputError(`${origin}: there is no "${column}" column. A labels file needs case_id and label.`);
  }
  const written = cell('label').trim().toLowerCase();
  if (written === '') return undefined;
  // The letters that `label` asks for will do here too.
  const label = (['pass', 'fail'] as const).find((name) => [name, name[0]].includes(written));
  if (!label) {
    throw new InputError(`${origin}: the label is ${quote(cell('label'))}. Write pass or fail, or leave it empty.`);
  }
  if (![run.id, ''].includes(cell('run_id'))) {
    throw new InputError(`${origin}: this labels an output of run ${cell('run_id')}, not ${run.id}. Name that run.`);
  }
  return { origin, label, cell };
}

/** A sheet from evalpipe has an apostrophe before any text that looks like a formula. */
function spellings(cell: string): string[] {
  return [cell, cell.trim(), cell.replace(/^'/, '')];
}

async function outputsByCase(store: Store, run: Run, caseIds: string[]): Promise<Map<string, Written[]>> {
  const cases = caseFilter([...new Set(caseIds)]);
  const rows = await withViews(store, [run], ['results'], (database) =>
    database.rows<{ case_id: string; outputs: Written[] }>(
      `SELECT case_id, list({case_id: case_id, prompt: prompt, model: model, repeat: repeat::VARCHAR, output: output}) AS outputs
      FROM results WHERE ${cases.sql} AND output IS NOT NULL GROUP BY case_id`,
      cases.parameters,
    ),
  );
  return new Map(rows.map(({ case_id, outputs }) => [case_id, outputs]));
}

async function outputsById(
  store: Store,
  run: Run,
  ids: string[],
): Promise<Map<string, Pick<Written, 'case_id' | 'output'>>> {
  if (ids.length === 0) return new Map();
  const rows = await withViews(store, [run], ['results'], (database) =>
    database.rows<Pick<Written, 'case_id' | 'output'> & { id: string }>(
      `SELECT ${OUTPUT_ID} AS id, case_id, output FROM results WHERE id IN (SELECT unnest(from_json($ids, '["VARCHAR"]')))`,
      { ids: JSON.stringify(ids) },
    ),
  );
  return new Map(rows.map((row) => [row.id, row]));
}

function outputMeant({ origin, cell }: SheetRow, run: Run, outputs: Map<string, Written[]>): Written {
  const theCase = `case ${quote(cell('case_id'))}`;
  let matches =
    spellings(cell('case_id'))
      .map((caseId) => outputs.get(caseId))
      .find(Boolean) ?? [];
  for (const column of NARROWING.filter((name) => cell(name) !== '' && matches.length > 0)) {
    const known = [...new Set(matches.map((match) => match[column]))].sort();
    matches = matches.filter((match) => spellings(cell(column)).includes(match[column]));
    if (matches.length > 0) continue;
    throw new InputError(
      `${origin}: ${theCase} has no output with the ${column} ${quote(cell(column))}. Use one of: ${known.join(', ')}.`,
    );
  }
  const [first] = matches;
  if (!first)
    throw new InputError(`${origin}: run ${run.id} has no output for ${theCase}. Mend the id, or name another run.`);
  if (matches.every(({ output }) => output === first.output)) return first;
  const missing = NARROWING.filter((column) => matches.some((match) => match[column] !== first[column]));
  throw new InputError(
    `${origin}: ${theCase} has several outputs. Say which with ${missing.map(quote).join(' and ')}.`,
  );
}
