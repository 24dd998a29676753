import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../errors.ts';

/** Writes all of the files, or none if one is there already. Returns their paths. */
export async function writeNewFiles(folder: string, files: Record<string, string>): Promise<string[]> {
  const entries = Object.entries(files).map(([name, content]) => [join(folder, name), content] as const);
  const [taken] = entries.find(([path]) => existsSync(path)) ?? [];
  if (taken)
    throw new InputError(`${taken} is there already, and nothing was written. Move it, or name another place.`);
  for (const [path, content] of entries) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { flag: 'wx' });
  }
  return entries.map(([path]) => path);
}
