import { existsSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { glob, isDynamicPattern } from 'tinyglobby';
import { InputError } from '../errors.ts';
import { shownPath } from './text.ts';

/** Only a workbook has sheets; in any other name, `#` is a character like the rest. */
export function splitSheet(reference: string): { path: string; sheet?: string } {
  const [, path = reference, sheet] = /^(.*\.xlsx)#([^/\\]+)$/i.exec(reference) ?? [];
  return { path, sheet };
}

/** Splits off the folders that exist, so that one named "evals (old)" is not taken for part of a pattern. */
function patternOf(path: string): { cwd: string; pattern: string } {
  let cwd = dirname(path);
  while (!existsSync(cwd) && cwd !== dirname(cwd)) cwd = dirname(cwd);
  return { cwd, pattern: relative(cwd, path).replaceAll(sep, '/') };
}

export function isGlob(path: string): boolean {
  return !existsSync(path) && isDynamicPattern(patternOf(path).pattern);
}

export async function matchingFiles(path: string): Promise<string[]> {
  if (!isGlob(path)) return [path];
  const { cwd, pattern } = patternOf(path);
  const matches = await glob(pattern, { cwd, expandDirectories: false });
  // Excel keeps a "~$" lock file beside each open workbook.
  const files = matches.filter((match) => !basename(match).startsWith('~$'));
  if (files.length > 0) return files.sort().map((match) => resolve(cwd, match));
  throw new InputError(
    `No file matches ${shownPath(path)}. Check the pattern, which is relative to the file that names it.`,
  );
}
