export interface StoredFile {
  key: string;
  size: number;
  modifiedMs: number;
}

/** A file that one writer appends lines to. */
export interface Log {
  /** Resolves once the line would outlive the process. */
  append(line: string): Promise<void>;
  close(): Promise<void>;
}

/** Where runs live. Keys are paths with `/` between their parts. */
export interface Store {
  /** As the user would name it. */
  readonly location: string;
  /** A folder on this machine for what cannot live in an object store, such as Temporal's database. */
  readonly localFolder: string;
  read(key: string): Promise<Buffer | undefined>;
  /** Readers see the old content or the new, never a part. */
  write(key: string, content: string | Buffer): Promise<void>;
  /** Starts a new log, kept in files named `KEY.*` that sort in order. The first is listed as soon as this resolves. */
  openLog(key: string): Promise<Log>;
  /** The names directly under a folder, sorted. */
  children(folder: string): Promise<string[]>;
  /** Every file below a folder, sorted by key. */
  files(folder: string): Promise<StoredFile[]>;
  /** Deletes a file, or a folder with all that it holds. */
  remove(key: string): Promise<void>;
  /** A path on this machine with a folder's current files, for DuckDB and hooks to read. */
  materialize(folder: string): Promise<string>;
}

export async function readJson<T>(store: Store, key: string): Promise<T | undefined> {
  const content = await store.read(key);
  return content && JSON.parse(content.toString());
}

export function writeJson(store: Store, key: string, value: unknown): Promise<void> {
  return store.write(key, `${JSON.stringify(value)}\n`);
}
