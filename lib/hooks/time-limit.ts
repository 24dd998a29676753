import { setting } from '../claude/credentials.ts';
import { InputError } from '../errors.ts';

const DEFAULT_SECONDS = 60;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function hookSeconds(): number {
  const seconds = Number(setting('EVALPIPE_HOOK_SECONDS') ?? DEFAULT_SECONDS);
  if (seconds > 0) return seconds;
  throw new InputError('EVALPIPE_HOOK_SECONDS must be a number of seconds above 0, such as 300.');
}

/** A countdown that stands still while something else is being waited for. */
export class TimeLimit {
  private leftMs: number;
  private startedAt = 0;
  private pauses = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    seconds: number,
    private readonly expire: () => void,
  ) {
    this.leftMs = Math.min(seconds * 1000, LONGEST_TIMER_MS);
    this.start();
  }

  async excluding<T>(wait: () => Promise<T>): Promise<T> {
    this.pause();
    try {
      return await wait();
    } finally {
      this.pauses -= 1;
      if (this.pauses === 0) this.start();
    }
  }

  cancel(): void {
    this.pause();
  }

  private pause(): void {
    if (this.pauses === 0) this.leftMs -= performance.now() - this.startedAt;
    this.pauses += 1;
    clearTimeout(this.timer);
  }

  private start(): void {
    this.startedAt = performance.now();
    this.timer = setTimeout(this.expire, Math.max(0, this.leftMs));
  }
}
