import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Command } from 'commander';
import { DEFAULT_STORE, keys } from '../../lib/store/layout.ts';
import { warn } from '../output.ts';

/** In a subfolder of a project, its runs would seem to be gone and its replies would be bought again. */
export function tellOfStoreAbove(command: Command): void {
  const takesStore = command.options.some(({ long }) => long === '--store');
  if (!takesStore || command.opts().store || process.env.EVALPIPE_STORE || existsSync(DEFAULT_STORE)) return;
  const above = storeAbove(process.cwd());
  if (above) warn(`This folder has no store, but one above it has. To use that, add --store ${relative('.', above)}`);
}

function storeAbove(folder: string): string | undefined {
  const parent = dirname(folder);
  if (parent === folder) return undefined;
  return existsSync(join(parent, DEFAULT_STORE, keys.runs)) ? join(parent, DEFAULT_STORE) : storeAbove(parent);
}
