import { basename, dirname, extname } from 'node:path';
import { stringify } from 'yaml';
import type { JsonObject } from '../../../schemas/json.ts';
import { knownSpelling } from '../../datasets/columns.ts';
import { readDataset } from '../../datasets/read.ts';
import { InputError } from '../../errors.ts';
import { contentHash } from '../../hash.ts';
import { asText } from '../../json.ts';
import { csvSheet } from '../../reports/spreadsheet.ts';
import { writeNewFiles } from '../../scaffold/write.ts';
import { type Answered, isAnswered, type Offer, type Offers } from './offers.ts';

const SAMPLE = '__sample';

const WRITERS: Record<string, (rows: JsonObject[]) => string> = {
  '.yaml': asYaml,
  '.yml': asYaml,
  '.jsonl': (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join(''),
  '.csv'(rows) {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    return csvSheet([columns, ...rows.map((row) => columns.map((column) => row[column]))]);
  },
};

function asYaml(rows: JsonObject[]): string {
  return `# Fill in the blanks of each failure that should become a case, and leave the others.\n${stringify(rows, { aliasDuplicateObjects: false })}`;
}

/** An id is the traffic's own text, which a spreadsheet might rewrite. */
function tagOf(caseId: string): string {
  return contentHash(caseId).slice(0, 12);
}

/** A row for each offer, with blanks for its answers. It never replaces a file, which may hold someone's work. */
export async function writeSheet(path: string, runId: string, offers: Offer[]): Promise<void> {
  const write = WRITERS[extname(path).toLowerCase()];
  if (!write) throw new InputError(`${path} has no known ending. Use one of: ${Object.keys(WRITERS).join(', ')}.`);
  const rows = offers.map(({ sample, row: { __origin, ...inputs }, asks }) => ({
    [SAMPLE]: `${runId}/${tagOf(sample.case_id)}`,
    ...inputs,
    output: sample.output,
    __verdict: sample.reason,
    ...Object.fromEntries(asks.map((column) => [column, ''])),
  }));
  await writeNewFiles(dirname(path), { [basename(path)]: write(rows) });
}

export interface SheetRow {
  runId: string;
  tag: string;
  fields: JsonObject;
  origin: string;
}

export async function readSheet(path: string): Promise<SheetRow[]> {
  const rows: SheetRow[] = [];
  for await (const { fields, origin } of readDataset(path, { expectedColumns: [SAMPLE] })) {
    const [, runId, tag] = /^([\w-]+)\/(\w+)$/.exec(asText(fields[SAMPLE])) ?? [];
    if (!runId || !tag)
      throw new InputError(
        `${origin}: ${SAMPLE} is missing or changed. Fill in a file that \`promote --output\` wrote.`,
      );
    if (runId !== (rows[0]?.runId ?? runId))
      throw new InputError(`${origin}: this row is from another run than the first. Keep a file for each run.`);
    rows.push({ runId, tag, fields, origin });
  }
  if (rows.length === 0) throw new InputError(`${path} holds no failures. Write it with \`promote --output\`.`);
  return rows;
}

/** Only the answers are taken from the sheet. The inputs come from the run, so no editor or spreadsheet can have altered them. */
export function answersIn(rows: SheetRow[], { offers, duplicates }: Offers): Answered[] {
  return rows.flatMap(({ tag, fields, origin }) => {
    const offer = offers.find(({ sample }) => tagOf(sample.case_id) === tag);
    if (!offer && duplicates.map(tagOf).includes(tag)) return [];
    if (!offer)
      throw new InputError(
        `${origin}: the run has no such failure to offer. Write the file again with \`promote --output\`.`,
      );
    const respelled = Object.entries(fields).map(([name, value]) => [knownSpelling(name, offer.asks) ?? name, value]);
    const answers: JsonObject = { ...Object.fromEntries(respelled), ...fields };
    const isStarted = offer.asks.some((column) => isAnswered(column, answers));
    return isStarted ? [{ offer: { ...offer, sample: { ...offer.sample, origin } }, answers }] : [];
  });
}
