import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

export const VERSION: string = require('evalpipe/package.json').version;

/** A file that the build wrote, found the same way from the sources and from the bundle. */
export function builtFile(name: string): string {
  return join(dirname(require.resolve('evalpipe/package.json')), 'dist', name);
}

/** For what can be fetched again, and is shared by all of a user's projects. */
export function cacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'evalpipe');
}
