import { coalesce } from '../coalesce.ts';
import type { Log } from './store.ts';

/** The longest that a line waits for others to share its request. */
const LINGER_MS = 1000;

/** An object cannot be appended to, so lines gather in memory and go out as numbered parts that never change. */
export class S3Log implements Log {
  private lines: string[] = [];
  /** Kept until it is stored. A request that seemed to fail may still land, so its part must not change. */
  private unsent: Buffer | undefined = Buffer.alloc(0);
  private parts = 0;
  private timer: NodeJS.Timeout | undefined;
  private isFailing = false;

  constructor(private readonly put: (suffix: string, content: Buffer) => Promise<void>) {}

  async append(line: string): Promise<void> {
    this.lines.push(line, '\n');
    // The caller must hear of a failure before it pays for more that cannot be kept.
    if (this.isFailing) return this.flush();
    this.timer ??= setTimeout(() => this.flush().catch(() => {}), LINGER_MS);
  }

  readonly flush = coalesce(async (): Promise<void> => {
    clearTimeout(this.timer);
    this.timer = undefined;
    await this.send();
    if (this.lines.length === 0) return;
    this.unsent = Buffer.from(this.lines.splice(0).join(''));
    await this.send();
  });

  close(): Promise<void> {
    return this.flush();
  }

  private async send(): Promise<void> {
    if (!this.unsent) return;
    try {
      await this.put(`.${String(this.parts).padStart(7, '0')}.jsonl`, this.unsent);
    } catch (error) {
      this.isFailing = true;
      throw error;
    }
    this.isFailing = false;
    this.unsent = undefined;
    this.parts += 1;
  }
}
