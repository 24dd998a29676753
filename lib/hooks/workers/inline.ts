import { createRequire } from 'node:module';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { HookRole } from '../types.ts';

export type HookFunction = (...args: unknown[]) => unknown;

const PARAMETERS: Record<HookRole, string[]> = {
  prompt: ['context'],
  grader: ['output', 'context'],
  transform: ['output', 'context'],
  cases: ['config'],
  variable: ['name', 'prompt', 'vars'],
  model: ['prompt', 'options', 'context'],
};

const AsyncFunction = (async () => {}).constructor as new (...source: string[]) => HookFunction;

/** Code with a template in it differs from case to case, so not all of it can be kept. */
const compiled = new LRUCache<string, HookFunction>({ max: 1000 });

/** Inline code is an expression, a function, or statements that return a value or end in one. */
export function compileInline(code: string, role: HookRole, folder: string): HookFunction {
  const key = `${role}/${code}`;
  const known = compiled.get(key);
  if (known) return known;

  const body = compile(code, ['require', ...PARAMETERS[role]]);
  const require = createRequire(join(folder, 'inline.js'));
  const call: HookFunction = async (...args) => {
    const value = await body(require, ...args);
    return typeof value === 'function' ? value(...args) : value;
  };
  compiled.set(key, call);
  return call;
}

function compile(code: string, parameters: string[]): HookFunction {
  const trimmed = code.trimEnd().replace(/;+$/, '');
  // A line break is no safe place to cut code that returns: the next line may continue the returned expression.
  const breaks = /\breturn\b/.test(code) ? /;/g : /[;\n]/g;
  const cuts = [0, ...[...trimmed.matchAll(breaks)].map(({ index }) => index + 1)];
  for (const cut of cuts) {
    try {
      return new AsyncFunction(...parameters, `${trimmed.slice(0, cut)}return (${trimmed.slice(cut)}\n)`);
    } catch {
      // The last expression does not start here.
    }
  }
  return new AsyncFunction(...parameters, code);
}
