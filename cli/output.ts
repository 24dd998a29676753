import { hasCode } from '../lib/errors.ts';
import { plainText } from '../lib/text.ts';

const warned = new Set<string>();
let showWarning = (text: string): void => tell(`warning: ${text}`);

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** In a file or a pipe data stays exact. On a terminal, a model's control characters would be commands. */
function harmless(data: string): string {
  return process.stdout.isTTY ? plainText(data) : data;
}

/** Stops at the first piece that cannot be written. The stream reports why. */
export async function printAll(pieces: Iterable<string> | AsyncIterable<string>, format: string): Promise<void> {
  for await (const piece of pieces) {
    // A table has made its cells plain, and has colours of its own.
    const text = format === 'table' ? piece : harmless(piece);
    if (await new Promise((written) => process.stdout.write(text, written))) return;
  }
}

/** A pipe's reader, such as `head`, has ended, or the terminal has been closed. */
export function isReaderGone(error: unknown): boolean {
  return hasCode(error, 'EPIPE') || hasCode(error, 'EIO');
}

export function printJson(value: unknown): void {
  print(harmless(JSON.stringify(value, null, 2)));
}

/** Progress and advice go to stderr, so that stdout holds only results. */
export function tell(text: string): void {
  process.stderr.write(`${plainText(text)}\n`);
}

/** Once, however often it is given. */
export function warn(text: string): void {
  if (!warned.has(text)) showWarning(text);
  warned.add(text);
}

export function sendWarningsTo(show: (text: string) => void): void {
  showWarning = show;
}
