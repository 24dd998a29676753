import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

export const VERSION: string = require('evalpipe/package.json').version;

/** A file that the build wrote, found the same way from the sources and from the bundle. */
export function builtFile(name: string): string {
  return join(dirname(require.resolve('evalpipe/package.json')), 'dist', name);
}
