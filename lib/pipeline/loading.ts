import { dirname, resolve } from 'node:path';
import { HookPool } from '../hooks/pool.ts';
import type { Loading } from './draft.ts';
import type { Overrides } from './types.ts';

export interface LoadOptions {
  overrides?: Overrides;
  warn(message: string): void;
}

/** Runs `load` with a pool of hook workers for the file's folder. The caller closes the pool, unless `load` throws. */
export async function withLoading<T>(
  path: string,
  { overrides = {}, warn }: LoadOptions,
  load: (loading: Loading) => Promise<T>,
): Promise<T & { hooks: HookPool }> {
  const file = resolve(path);
  const folder = dirname(file);
  const hooks = new HookPool({ folder });
  const warned = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!warned.has(message)) warn(message);
    warned.add(message);
  };
  try {
    return { ...(await load({ file, folder, overrides, hooks, warn: warnOnce })), hooks };
  } catch (error) {
    await hooks.close();
    throw error;
  }
}
