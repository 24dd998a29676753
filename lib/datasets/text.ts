import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';
import { hasCode, InputError, messageOf } from '../errors.ts';
import { MAX_FILE_BYTES, MEGABYTE } from './limits.ts';

export const NOT_UTF8 = 'the text is not UTF-8. Save the file with UTF-8 encoding (in Excel, as "CSV UTF-8").';

/** A path for messages: relative when it is inside the current folder or near it. */
export function shownPath(path: string): string {
  const near = relative(process.cwd(), path) || '.';
  return isAbsolute(path) && near.startsWith(`..${sep}..${sep}`) ? path : near;
}

/** Says why the system could not open a file. */
export function unreadable(path: string, error: unknown): InputError {
  const shown = shownPath(path);
  if (hasCode(error, 'ENOENT') || hasCode(error, 'ENOTDIR')) {
    return new InputError(`${shown} does not exist. Check the path. One that a file names is relative to that file.`);
  }
  if (hasCode(error, 'EISDIR')) return new InputError(`${shown} is a folder. Name a file in it.`);
  if (hasCode(error, 'EACCES')) return new InputError(`${shown} may not be read. Check its permissions.`);
  return new InputError(`${shown} cannot be read: ${messageOf(error)}`);
}

export async function readBytes(path: string, maxBytes: number = MAX_FILE_BYTES): Promise<Buffer> {
  try {
    if ((await stat(path)).size <= maxBytes) return await readFile(path);
  } catch (error) {
    throw unreadable(path, error);
  }
  throw new InputError(
    `${shownPath(path)} is over the limit of ${maxBytes / MEGABYTE} MB for a file of its kind. Split it, or keep the cases in JSONL, CSV or Parquet, which may be of any size.`,
  );
}

/** Splits after each LF, CRLF or CR, so that the pieces join back into the text. */
export function splitLines(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/** The same split, on bytes that may not be text. */
export function splitByteLines(bytes: Buffer): Buffer[] {
  return splitLines(bytes.toString('latin1')).map((line) => Buffer.from(line, 'latin1'));
}

export function countLineEnds(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}

/** A UTF-8 file's text, less its byte order mark. */
export async function readText(path: string, maxBytes?: number): Promise<string> {
  const bytes = await readBytes(path, maxBytes);
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);
  const line = splitByteLines(bytes).findIndex((part) => !isUtf8(part)) + 1;
  throw new InputError(`${shownPath(path)}:${line}: ${NOT_UTF8}`);
}
