import { type ChildProcess, spawn } from 'node:child_process';
import { join, resolve } from 'node:path';
import which from 'which';
import type { Hook } from '../../schemas/plan.ts';
import { setting } from '../claude/credentials.ts';
import { InputError } from '../errors.ts';
import { builtFile } from '../package.ts';

const IS_WINDOWS = process.platform === 'win32';
const KEY_NAMES = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_CUSTOM_HEADERS', 'AWS_BEARER_TOKEN_BEDROCK'];
const SHORTEST_KEY = 8;

/**
 * Runs a command beside a watcher that kills their process group once descriptor 4 closes, which it does however
 * evalpipe ends. A worker could not watch for itself: a hook may be in a loop that never yields.
 */
const WITH_LIFELINE = '(read _; kill -s KILL 0) <&4 3<&- 2>/dev/null & exec "$@" 4<&-';

export function workerCommand(language: Hook['language']): [string, ...string[]] {
  return language === 'python'
    ? [findPython(), '-X', 'utf8', builtFile('hook-worker-python')]
    : [process.execPath, builtFile('hook-worker.js')];
}

/** On Windows the system ends a process's children with it. Elsewhere a group of its own also spares it Ctrl-C. */
export function launch([program, ...args]: [string, ...string[]], cwd: string, env: NodeJS.ProcessEnv): ChildProcess {
  const stdio = ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'] satisfies ('ignore' | 'pipe')[];
  return IS_WINDOWS
    ? spawn(program, args, { cwd, env, stdio, windowsHide: true })
    : spawn('/bin/sh', ['-c', WITH_LIFELINE, 'sh', program, ...args], { cwd, env, stdio, detached: true });
}

/** This process's environment with the gateway in place of Claude, and without the real keys under any name. */
export function workerEnvironment(gatewayUrl: string, token: string): NodeJS.ProcessEnv {
  const keys = KEY_NAMES.flatMap((name) => setting(name) ?? []).filter((key) => key.length >= SHORTEST_KEY);
  const harmless = Object.entries(process.env).filter(
    ([name, value]) => !KEY_NAMES.includes(name) && !keys.some((key) => value?.includes(key)),
  );
  // A client that signs its requests for AWS sends no token, so the address carries it.
  const bedrockUrl = `${gatewayUrl}/bedrock/${token}`;
  const unproxied = setting('no_proxy') ?? setting('NO_PROXY');
  const noProxy = unproxied === '*' ? '*' : [unproxied, '127.0.0.1'].filter(Boolean).join(',');
  return {
    ...Object.fromEntries(harmless),
    ANTHROPIC_BASE_URL: gatewayUrl,
    ANTHROPIC_API_KEY: token,
    ANTHROPIC_BEDROCK_BASE_URL: bedrockUrl,
    ANTHROPIC_BEDROCK_MANTLE_BASE_URL: bedrockUrl,
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: bedrockUrl,
    AWS_BEARER_TOKEN_BEDROCK: token,
    NO_PROXY: noProxy,
    no_proxy: noProxy,
  };
}

function findPython(): string {
  const find = (command: string): string | null => which.sync(command, { nothrow: true });
  for (const name of ['EVALPIPE_PYTHON', 'PROMPTFOO_PYTHON']) {
    const chosen = setting(name);
    if (!chosen) continue;
    const found = find(chosen);
    if (found) return resolve(found);
    throw new InputError(`${name} is ${chosen}, which is not a program. Set it to a Python 3, or unset it.`);
  }
  const virtualenv = setting('VIRTUAL_ENV');
  const active = virtualenv ? [join(virtualenv, IS_WINDOWS ? 'Scripts' : 'bin', 'python')] : [];
  const found = [...active, ...(IS_WINDOWS ? ['python', 'py'] : ['python3', 'python'])].map(find).find(Boolean);
  if (found) return resolve(found);
  throw new InputError('A Python hook needs Python 3, and none is on the PATH. Install it, or set EVALPIPE_PYTHON.');
}
