import { readFileSync } from 'node:fs';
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
