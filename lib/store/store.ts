import { InputError } from '../errors.ts';
import { parseJson } from '../json.ts';

export interface StoredFile {
  key: string;
  size: number;
  modifiedMs: number;
}

/** A file that one writer appends lines to. */
export interface Log {
  /** In a folder the line outlives the process once this resolves. In an object store it does a second later. */
  append(line: string): Promise<void>;
  /** Resolves once every line so far can be read by others. */
  flush(): Promise<void>;
  close(): Promise<void>;
}

/** Where runs live. Keys are paths with `/` between their parts. */
export interface Store {
  /** As the user would name it. */
  readonly location: string;
  /** A folder on this machine for what cannot live in an object store, such as Temporal's database. */
  readonly localFolder: string;
  read(key: string): Promise<Buffer | undefined>;
  /** The files directly under a folder, by name and in order. */
  readAll(folder: string): Promise<Map<string, Buffer>>;
  /** Readers see the old content or the new, never a part. */
  write(key: string, content: string | Buffer): Promise<void>;
  /** Starts a new log, kept in files named `KEY.*` that sort in order. The first is listed as soon as this resolves. */
  openLog(key: string): Promise<Log>;
  /** The names directly under a folder, sorted; given `after`, only those that sort after it. */
  children(folder: string, after?: string): Promise<string[]>;
  /** Every file below a folder, sorted by key. */
  files(folder: string): Promise<StoredFile[]>;
  /** Deletes a file, or a folder with all that it holds. */
  remove(key: string): Promise<void>;
  /** A path on this machine with the current files directly under a folder, for DuckDB to read. */
  materialize(folder: string): Promise<string>;
}

export async function readJson<T>(store: Store, key: string): Promise<T | undefined> {
  const content = await store.read(key);
  const value = unlessDamaged<T>(content);
  if (content && value === undefined) {
    const unusable = key.match(/^runs\/[^/]+/)?.[0] ?? 'it';
    throw new InputError(`${key} in ${store.location} is damaged. Restore it from a backup, or delete ${unusable}.`);
  }
  return value;
}

/** A file is not synced to disk, so a power cut can leave it empty. One that can be made again then counts as missing. */
export function unlessDamaged<T>(content: Buffer | undefined): T | undefined {
  return content && (parseJson(content.toString()) as T | undefined);
}

export function writeJson(store: Store, key: string, value: unknown): Promise<void> {
  return store.write(key, `${JSON.stringify(value)}\n`);
}
