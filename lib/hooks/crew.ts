import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { promisify } from 'node:util';
import { Interruption } from '../errors.ts';
import type { HookProcess } from './hook-process.ts';

const GROWTH_CHECK_MS = 10;

/** Even on one core, a hook in a loop must not hold up the rest. */
const MOST_COMPUTING = Math.max(2, availableParallelism());

/** Python with the Anthropic SDK takes about 100 MB, so workers fill at most two fifths of the memory. */
const MOST_WORKERS = Math.max(
  2,
  Math.min(64, Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / 256e6)),
);

/** A place for one worker. Its process is started by its first task, and again after a crash. */
export interface Seat {
  worker?: HookProcess;
  loaded: Set<string>;
  /** While a hook's function runs, as opposed to being loaded: how many growth checks it has outlasted. */
  checksOutlasted?: number;
}

interface Waiter {
  admit(seat: Seat): void;
  reject(error: Error): void;
}

/** The workers of one language. It starts with one, and grows only while slow hooks leave a core free. */
export class Crew {
  private readonly seats: Seat[] = [];
  private readonly free: Seat[] = [];
  private waiters: Waiter[] = [];
  private nextWaiter = 0;
  private timer: NodeJS.Timeout | undefined;

  async withSeat<T>(task: (seat: Seat) => Promise<T>): Promise<T> {
    const seat = await new Promise<Seat>((admit, reject) => {
      this.waiters.push({ admit, reject });
      if (this.seats.length === 0) this.addSeat();
      this.admitWaiters();
    });
    try {
      return await task(seat);
    } finally {
      seat.checksOutlasted = undefined;
      this.free.push(seat);
      this.admitWaiters();
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    for (const { reject } of this.waiters.splice(this.nextWaiter)) reject(new Interruption('The hooks were stopped.'));
    await Promise.all(this.seats.map(({ worker }) => worker?.stop()));
  }

  private get backlog(): number {
    return this.waiters.length - this.nextWaiter;
  }

  private addSeat(): void {
    const seat = { loaded: new Set<string>() };
    this.seats.push(seat);
    this.free.push(seat);
  }

  private admitWaiters(): void {
    while (this.backlog > 0 && this.free.length > 0) this.waiters[this.nextWaiter++]?.admit(this.free.pop() as Seat);
    // Shifting a long array moves all of it, so those admitted are dropped in bulk.
    if (this.nextWaiter > this.backlog) {
      this.waiters = this.waiters.slice(this.nextWaiter);
      this.nextWaiter = 0;
    }
    if (this.backlog > 0) this.timer ??= setTimeout(() => void this.grow(), GROWTH_CHECK_MS);
  }

  /** Each slow job earns one more worker, so the crew at most doubles in the time that a worker takes to load. */
  private async grow(): Promise<void> {
    const loading = this.seats.filter((seat) => seat.checksOutlasted === undefined);
    const slow = this.seats.filter((seat) => seat.checksOutlasted !== undefined && seat.checksOutlasted++ > 0);
    const earned = Math.min(slow.length - loading.length, MOST_WORKERS - this.seats.length);
    if (earned > 0) {
      const asleep = await countAsleep([...slow, ...loading].flatMap(({ worker }) => worker?.pid ?? []));
      const freeCores = MOST_COMPUTING - (this.seats.length - asleep);
      for (let more = Math.min(earned, freeCores, this.backlog); more > 0; more--) this.addSeat();
    }
    this.timer = undefined;
    this.admitWaiters();
  }
}

/** Asks the system, since on a busy machine a hook that waits for a core uses as little CPU as one that sleeps. */
async function countAsleep(pids: number[]): Promise<number> {
  if (process.platform === 'win32') return pids.length;
  try {
    if (process.platform === 'linux') {
      return pids.filter((pid) => /\) S /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))).length;
    }
    const { stdout } = await promisify(execFile)('/bin/ps', ['-o', 'state=', '-p', pids.join(',')]);
    return stdout.match(/^\s*[SI]/gm)?.length ?? 0;
  } catch {
    // One of them has just ended. The next check will count the rest.
    return 0;
  }
}
