import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { hasCode } from './errors.ts';

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container with no init process, a killed orphan stays a zombie and still takes signals.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** Starts a process that outlives this one and holds none of its streams. Returns its id. */
export async function spawnDetached(
  command: string,
  args: string[],
  { log, ...options }: { log: string; cwd?: string; env?: NodeJS.ProcessEnv },
): Promise<number> {
  const output = openSync(log, 'a');
  try {
    const child = spawn(command, args, {
      ...options,
      detached: true,
      stdio: ['ignore', output, output],
      windowsHide: true,
    });
    await once(child, 'spawn');
    child.unref();
    return child.pid as number;
  } finally {
    closeSync(output);
  }
}
