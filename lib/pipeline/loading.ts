import { dirname, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { HookPool } from '../hooks/pool.ts';
import type { Hooks } from '../hooks/types.ts';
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
  const pool = new HookPool({ folder });
  const warned = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!warned.has(message)) warn(message);
    warned.add(message);
  };
  try {
    return { ...(await load({ file, folder, overrides, hooks: checkingOnce(pool), warn: warnOnce })), hooks: pool };
  } catch (error) {
    await pool.close();
    throw error;
  }
}

function checkingOnce(pool: Hooks): Hooks {
  const checks = new LRUCache<string, Promise<void>>({ max: 1000 });
  return {
    run: (job) => pool.run(job),
    check(hook, role): Promise<void> {
      const key = JSON.stringify([hook, role]);
      const check = checks.get(key) ?? pool.check(hook, role);
      checks.set(key, check);
      return check;
    },
  };
}
