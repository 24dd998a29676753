import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

const SAMPLE_MS = 250;

export interface Measurement {
  seconds: number;
  /** The most that the command and all that it started held at once. Null where there is no /proc. */
  peakMb: number | null;
}

/** Times a whole process, and throws unless it exits with one of `codes`. */
export async function measure(args: string[], cwd: string, env: NodeJS.ProcessEnv, codes = [0]): Promise<Measurement> {
  const startedAt = performance.now();
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr = (stderr + text).slice(-2000);
  });
  let peakMb = 0;
  const sample = (): void => {
    peakMb = Math.max(peakMb, residentMbUnder(cwd));
  };
  const sampler = process.platform === 'linux' ? setInterval(sample, SAMPLE_MS) : undefined;
  const [code] = await once(child, 'exit');
  clearInterval(sampler);
  if (!codes.includes(code)) throw new Error(`${args.join(' ')} exited with ${code}:\n${stderr}`);
  return { seconds: (performance.now() - startedAt) / 1000, peakMb: peakMb || null };
}

/** The Temporal server is detached, so it is known by its working folder and not as a child. */
function residentMbUnder(folder: string): number {
  let kilobytes = 0;
  for (const pid of readdirSync('/proc').filter(Number)) {
    try {
      if (!readlinkSync(`/proc/${pid}/cwd`).startsWith(folder)) continue;
      kilobytes += Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s+(\d+)/)?.[1] ?? 0);
    } catch {
      // It has just ended, or is another user's.
    }
  }
  return kilobytes / 1024;
}

export function median<T extends Measurement>(measurements: T[]): T {
  return measurements.toSorted((a, b) => a.seconds - b.seconds)[measurements.length >> 1] as T;
}
