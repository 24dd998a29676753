import { randomUUID } from 'node:crypto';
import { access, chmod, constants, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { lock } from 'proper-lockfile';
import type { JsonObject } from '../../schemas/json.ts';
import { InputError, messageOf } from '../errors.ts';
import { asText } from '../json.ts';
import { quote } from '../text.ts';
import { isGlob, splitSheet } from './files.ts';
import { formatOf } from './format.ts';
import { readDataset } from './read.ts';
import { readBytes, readText, shownPath, unreadable } from './text.ts';

const BYTE_ORDER_MARK = '\ufeff';
const WAIT_FOR_LOCK = { retries: 100, minTimeout: 20, maxTimeout: 200 };

/**
 * Adds records to a dataset in the file's own format and dialect, all of them or none. In a CSV every value becomes
 * text, and a missing one an empty cell.
 */
export async function appendRecords(file: string, records: JsonObject[]): Promise<void> {
  const { path } = splitSheet(file);
  const shown = shownPath(path);
  if (isGlob(path)) throw new InputError(`${shown} is a pattern. Name the one file that the cases should go into.`);
  const { append, isTabular } = await formatOf(path);
  if (!append) {
    throw new InputError(
      `Cases cannot be added to ${shown} in place. Save it as CSV or JSONL, and use that as the dataset.`,
    );
  }
  if (records.length === 0) return;

  // Renaming over a link would cut it off from the file that it points to.
  const target = await realpath(path).catch((error) => Promise.reject(unreadable(path, error)));
  const draft = join(dirname(target), `.${randomUUID()}${extname(path)}`);
  let release: (() => Promise<void>) | undefined;
  try {
    await access(target, constants.W_OK);
    release = await lock(target, { retries: WAIT_FOR_LOCK, stale: 60_000 });
    const expectedColumns = [...new Set(records.flatMap(Object.keys))];
    const before = await readFields(path, expectedColumns);
    const mark = (await readBytes(path)).toString('utf8', 0, 3) === BYTE_ORDER_MARK ? BYTE_ORDER_MARK : '';

    const text = mark + (await append(await readText(path), records, path));
    await writeFile(draft, text, { flush: true, mode: 0o600 });
    const after = await readFields(draft, expectedColumns).catch(() => []);
    checkReadBack([...before, ...records], after, isTabular ? (value) => asText(value ?? '') : JSON.stringify);
    await chmod(draft, (await stat(target)).mode);
    await rename(draft, target);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${shown} was left as it was: ${messageOf(error)}`);
  } finally {
    await rm(draft, { force: true });
    await release?.();
  }
}

async function readFields(file: string, expectedColumns: string[]): Promise<JsonObject[]> {
  const all: JsonObject[] = [];
  for await (const { fields } of readDataset(file, { expectedColumns })) all.push(fields);
  return all;
}

/** The dataset is the user's own work, so a draft replaces it only once every record, old and new, reads the same. */
function checkReadBack(wanted: JsonObject[], found: JsonObject[], textOf: (value: unknown) => string): void {
  if (found.length !== wanted.length) {
    throw new Error('with these records it would not read back. Check them against the limits on size and nesting.');
  }
  wanted.forEach((record, index) => {
    const changed = Object.keys(record).find((name) => textOf(record[name]) !== textOf(found[index]?.[name]));
    if (changed === undefined) return;
    throw new Error(
      `this format cannot hold the field ${quote(changed)} exactly. Mend it, or keep the cases in JSONL.`,
    );
  });
}
