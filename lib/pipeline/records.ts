import { dirname } from 'node:path';
import type { Json } from '../../schemas/json.ts';
import { readDataset } from '../datasets/read.ts';
import { InputError } from '../errors.ts';
import { FILE, withoutScheme } from '../file-reference.ts';
import { isHookFile } from '../hooks/reference.ts';
import { isObject } from '../json.ts';
import { callHook } from './call-hook.ts';
import type { CaseRecord, Loading } from './draft.ts';
import { loadHook, pathOf } from './files.ts';
import { SPECIAL_COLUMNS } from './flat-case.ts';
import { at, type Written } from './place.ts';

/** The records of a file or a glob, or those that a hook makes. */
export async function* readRecords(
  { value: reference, place }: Written<string>,
  options: { columns: string[]; config?: Json },
  loading: Loading,
): AsyncGenerator<CaseRecord> {
  if (!isHookFile(reference)) {
    const expectedColumns = [...options.columns, 'id', ...SPECIAL_COLUMNS];
    for await (const record of readDataset(pathOf(reference, loading.folder), { expectedColumns })) {
      yield { fields: record.fields, origin: record.origin, folder: dirname(record.file), isTabular: record.isTabular };
    }
    return;
  }
  const name = withoutScheme(reference);
  const made = await at(place, async () => {
    const hook = await loadHook(loading, FILE + name, 'cases');
    const value = await callHook(loading.hooks, hook, 'cases', options.config === undefined ? [] : [options.config]);
    if (Array.isArray(value) && value.every(isObject)) return value;
    throw new InputError(`${name} must return a list of cases, each with keys and values.`);
  });
  yield* made.map((fields, index) => ({
    fields,
    origin: `${name}#${index + 1}`,
    folder: loading.folder,
    isTabular: false,
  }));
}
