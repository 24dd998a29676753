import { duration, usd } from '../../lib/format.ts';
import type { Tally } from '../../lib/store/tally.ts';
import { grouped } from '../../lib/text.ts';
import type { Run } from '../../schemas/run.ts';
import { tell } from '../output.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const CLEAR_LINE = '\r\x1b[K';
const PLAIN_EVERY_MS = 10_000;

export function describeProgress(run: Run, tally: Tally): string {
  return [
    `${grouped(tally.done)}/${grouped(run.results)} done`,
    tally.done === 0 && tally.generated > 0
      ? `${grouped(tally.generated)} to grade`
      : `${grouped(tally.passed)} passing`,
    tally.errors > 0 && `${grouped(tally.errors)} errors`,
    `${usd(tally.spentUsd)}${run.simulated ? ' simulated' : ''}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** One line that redraws itself on a terminal, and a plain line now and then anywhere else. */
export class ProgressLine {
  private readonly isLive = process.stderr.isTTY && process.env.TERM !== 'dumb';
  private readonly startedAt = performance.now();
  private firstSteps: number | undefined;
  private frame = 0;
  private lastPlain = { text: '', at: performance.now() };
  private readonly told = new Set<string>();

  update(run: Run, tally: Tally, activity?: string): void {
    const text = [describeProgress(run, tally), activity ?? this.timeLeft(run, tally)].filter(Boolean).join(' · ');
    if (this.isLive) {
      const line = `${SPINNER[this.frame++ % SPINNER.length]} ${text}`;
      process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    } else if (text !== this.lastPlain.text && performance.now() - this.lastPlain.at > PLAIN_EVERY_MS) {
      this.lastPlain = { text, at: performance.now() };
      tell(text);
    }
  }

  /** Prints a message above the line, unless one that differs only in its numbers was printed before. */
  tellOnce(message: string): void {
    const shape = message.replace(/\d+/g, '');
    if (this.told.has(shape)) return;
    this.told.add(shape);
    this.clear();
    tell(message);
  }

  clear(): void {
    if (this.isLive) process.stderr.write(CLEAR_LINE);
  }

  private timeLeft(run: Run, tally: Tally): string | undefined {
    const steps = tally.generated + tally.done;
    this.firstSteps ??= steps;
    const elapsedMs = performance.now() - this.startedAt;
    if (elapsedMs < 2000 || steps === this.firstSteps) return undefined;
    const leftMs = (elapsedMs * (2 * run.results - steps)) / (steps - this.firstSteps);
    return `about ${duration(Math.ceil(leftMs / 1000) * 1000)} left`;
  }
}
