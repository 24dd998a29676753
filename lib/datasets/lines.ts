import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { MAX_RECORD_BYTES, RECORD_TOO_LARGE } from './limits.ts';
import { NOT_UTF8, splitByteLines, splitLines, unreadable } from './text.ts';

/** `text` keeps its line end. Where there is a problem, it is good only for telling where a record stops. */
export type Line = { number: number; text: string; problem?: string };

const LF = 0x0a;
const CR = 0x0d;

/** Streams a file as batches of lines. A line that is too long or not UTF-8 spoils no other. */
export async function* readLines(file: string): AsyncGenerator<Line[]> {
  let number = 0;
  const lineOf = (text: string, problem?: string): Line => {
    number += 1;
    return { number, text: number === 1 ? text.replace(/^\ufeff/, '') : text, problem };
  };
  for await (const block of readBlocks(file)) {
    if (block === 'too-long') yield [lineOf('\n', RECORD_TOO_LARGE)];
    else if (isUtf8(block)) yield splitLines(block.toString()).map((text) => lineOf(text));
    else yield splitByteLines(block).map((bytes) => lineOf(bytes.toString(), isUtf8(bytes) ? undefined : NOT_UTF8));
  }
}

/** Runs of whole lines. An overlong line is reported as soon as it passes the limit, and is never held. */
async function* readBlocks(file: string): AsyncGenerator<Buffer | 'too-long'> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  for await (const chunk of readChunks(file)) {
    const end = Math.max(chunk.lastIndexOf(LF), chunk.lastIndexOf(CR)) + 1;
    const isSkipping = heldBytes > MAX_RECORD_BYTES;
    if (end > 0) {
      const whole = chunk.subarray(0, end);
      yield Buffer.concat(isSkipping ? splitByteLines(whole).slice(1) : [...held, whole]);
      held = [chunk.subarray(end)];
      heldBytes = chunk.length - end;
    } else if (!isSkipping) {
      held.push(chunk);
      heldBytes += chunk.length;
      if (heldBytes > MAX_RECORD_BYTES) yield 'too-long';
    }
  }
  if (heldBytes <= MAX_RECORD_BYTES) yield Buffer.concat(held);
}

/** Chunks that never part a CR from its LF. */
async function* readChunks(file: string): AsyncGenerator<Buffer> {
  let carried: Buffer = Buffer.alloc(0);
  try {
    for await (const read of createReadStream(file)) {
      const chunk = Buffer.concat([carried, read]);
      const end = chunk.at(-1) === CR ? chunk.length - 1 : chunk.length;
      carried = chunk.subarray(end);
      yield chunk.subarray(0, end);
    }
  } catch (error) {
    throw unreadable(file, error);
  }
  yield carried;
}
