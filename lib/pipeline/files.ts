import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { glob, isDynamicPattern } from 'tinyglobby';
import type { Hook } from '../../schemas/plan.ts';
import { shownPath } from '../datasets/text.ts';
import { readYaml } from '../datasets/yaml.ts';
import { InputError } from '../errors.ts';
import { FILE, isFileReference, withoutFunction, withoutScheme } from '../file-reference.ts';
import { parseHookReference } from '../hooks/reference.ts';
import type { HookRole } from '../hooks/types.ts';
import type { Loading } from './draft.ts';
import type { Written } from './place.ts';

/** The absolute path that a reference names: in the first folder that has it, or else in the first. */
export function pathOf(reference: string, ...folders: string[]): string {
  const paths = folders.map((folder) => resolve(folder, withoutScheme(reference)));
  const found = paths.length > 1 ? paths.find((path) => existsSync(withoutFunction(path))) : undefined;
  return found ?? paths[0] ?? resolve(withoutScheme(reference));
}

/** The references that a glob stands for, in sorted order. Any other reference stands for itself. */
export async function expandGlob(reference: string, ...folders: string[]): Promise<string[]> {
  const pattern = withoutScheme(reference);
  if (!isDynamicPattern(pattern) || existsSync(pathOf(reference, ...folders))) return [reference];
  for (const cwd of folders) {
    const matches = await glob(pattern, { cwd, expandDirectories: false });
    if (matches.length > 0) return matches.sort().map((match) => FILE + match);
  }
  if (!pattern.includes('*')) return [reference];
  throw new InputError(`No file matches ${shownPath(pathOf(reference, ...folders))}. Check the pattern.`);
}

export async function readDocument(path: string): Promise<Written> {
  const { value, placeOf } = await readYaml(path);
  return { value, place: (...keys) => placeOf(keys) };
}

/** The value itself or, for a `file://` reference, the YAML or JSON that it names. */
export function dereference(written: Written, folder: string): Written | Promise<Written> {
  return isFileReference(written.value) ? readDocument(pathOf(written.value, folder)) : written;
}

/** Inline code or `file://x:fn`, as a hook that is known to load. */
export async function loadHook(
  { folder, hooks }: Loading,
  written: string,
  role: HookRole,
  language?: Hook['language'],
): Promise<Hook> {
  const parsed = parseHookReference(written, role, language);
  const hook = 'file' in parsed ? { ...parsed, file: relative(folder, resolve(folder, parsed.file)) } : parsed;
  await hooks.check(hook, role);
  return hook;
}
