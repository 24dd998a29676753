import { readFileSync, realpathSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Jiti } from 'jiti';
import type { HookRole } from '../types.ts';
import type { HookFunction } from './inline.ts';

type Exports = Record<string, unknown>;

const DEFAULT_NAMES: Record<HookRole, string> = {
  prompt: 'getPrompt',
  grader: 'getAssert',
  transform: 'getTransform',
  cases: 'generateTests',
  variable: 'getVar',
  model: 'callApi',
};

/** Relative paths, and the usual aliases for a project's own files. It finds imports that have not run yet too. */
const LOCAL_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"`]((?:\.|@\/|~|#)[^'"`\n]*)['"`]/g;

const loaders = new Map<string, Jiti>();
const functions = new Map<string, HookFunction>();

export async function loadExport(
  { file, name }: { file: string; name?: string },
  role: HookRole,
): Promise<HookFunction> {
  const key = `${role}/${file}:${name}`;
  const known = functions.get(key);
  if (known) return known;

  const exports = await (await loaderFor(file)).import<Exports>(file);
  const names = name ? [name, `default.${name}`] : [DEFAULT_NAMES[role], 'default', ''];
  const call = names.map((path) => callableAt(exports, path, role)).find(Boolean);
  if (!call) {
    const wanted = name ? `function named ${name}` : `default function, and none named ${DEFAULT_NAMES[role]}`;
    const found = Object.keys(exports).filter((other) => typeof exports[other] === 'function');
    const fix = found.length > 0 ? `After the path and a colon, name one of: ${found.join(', ')}.` : 'Export one.';
    throw Object.assign(new Error(), { stack: `it exports no ${wanted}. ${fix}` });
  }
  functions.set(key, call);
  return call;
}

/** A hook file and the project's own files that it imports, however indirectly. */
export async function localFiles(hookFile: string): Promise<string[]> {
  const loader = await loaderFor(hookFile);
  const files = new Set([realpathSync(hookFile)]);
  for (const file of files) {
    for (const [, specifier = ''] of readFileSync(file, 'utf8').matchAll(LOCAL_IMPORT)) {
      const url = loader.esmResolve(specifier, { parentURL: pathToFileURL(file), try: true });
      if (url?.startsWith('file:') && !url.includes('/node_modules/')) files.add(realpathSync(fileURLToPath(url)));
    }
  }
  return [...files];
}

async function loaderFor(file: string): Promise<Jiti> {
  const { createJiti } = await import('jiti');
  const loader = loaders.get(file) ?? createJiti(file, { tsconfigPaths: true });
  loaders.set(file, loader);
  return loader;
}

function callableAt(exports: Exports, path: string, role: HookRole): HookFunction | undefined {
  let owner: unknown;
  let value: unknown = exports;
  for (const name of path.split('.').filter(Boolean)) [owner, value] = [value, (value as Exports | undefined)?.[name]];

  if (role === 'cases' && Array.isArray(value)) return () => value;
  const provider = role === 'model' && [value, path === 'callApi' && owner].find(isProvider);
  // A provider object has an id, and its `callApi` takes no options.
  if (provider && provider.id !== undefined) return (prompt, _options, context) => provider.callApi(prompt, context);
  if (typeof value !== 'function') return undefined;
  return role === 'model' && isProvider(value.prototype) ? instancesOf(value as ProviderClass) : value.bind(owner);
}

/** An application in the form that promptfoo calls a provider. */
interface Provider {
  id?: unknown;
  callApi: HookFunction;
}

type ProviderClass = new (options: unknown) => Provider;

function isProvider(value: unknown): value is Provider {
  return typeof (value as Provider | undefined)?.callApi === 'function';
}

function instancesOf(Class: ProviderClass): HookFunction {
  const byOptions = new Map<string, Provider>();
  return (prompt, options, context) => {
    const key = JSON.stringify(options);
    const provider = byOptions.get(key) ?? new Class(options);
    byOptions.set(key, provider);
    return provider.callApi(prompt, context);
  };
}
