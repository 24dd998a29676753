import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { hasCode } from '../errors.ts';
import type { Log, Store, StoredFile } from './store.ts';

const UNFINISHED = '.unfinished';
const WRITER = randomUUID();

/** Calls the file system synchronously: for small files the trip through the thread pool costs more than the write. */
export class FolderStore implements Store {
  readonly localFolder: string;

  constructor(readonly location: string) {
    this.localFolder = resolve(location);
  }

  async read(key: string): Promise<Buffer | undefined> {
    const path = this.pathOf(key);
    return fs.existsSync(path) ? unlessMissing(() => fs.readFileSync(path)) : undefined;
  }

  async readAll(folder: string): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    for (const name of await this.children(folder)) {
      const path = this.pathOf(`${folder}/${name}`);
      const content = unlessMissing(() => fs.statSync(path).isFile() && fs.readFileSync(path));
      if (content) contents.set(name, content);
    }
    return contents;
  }

  async write(key: string, content: string | Buffer): Promise<void> {
    const path = this.pathOf(key);
    const draft = `${path}.${WRITER}${UNFINISHED}`;
    inFolder(dirname(path), () => fs.writeFileSync(draft, content));
    fs.renameSync(draft, path);
  }

  async openLog(key: string): Promise<Log> {
    const path = this.pathOf(`${key}.jsonl`);
    const file = inFolder(dirname(path), () => fs.openSync(path, 'ax'));
    return {
      append: async (line) => fs.appendFileSync(file, `${line}\n`),
      flush: async () => {},
      close: () => promisify(fs.fdatasync)(file).finally(() => fs.closeSync(file)),
    };
  }

  async children(folder: string, after = ''): Promise<string[]> {
    const names = unlessMissing(() => fs.readdirSync(this.pathOf(folder))) ?? [];
    return names.filter((name) => name > after && !name.endsWith(UNFINISHED)).sort();
  }

  async files(folder: string): Promise<StoredFile[]> {
    const found: StoredFile[] = [];
    for (const name of await this.children(folder)) {
      const key = `${folder}/${name}`;
      const stats = fs.statSync(this.pathOf(key), { throwIfNoEntry: false });
      if (stats?.isDirectory()) found.push(...(await this.files(key)));
      else if (stats) found.push({ key, size: stats.size, modifiedMs: stats.mtimeMs });
    }
    return found;
  }

  remove(key: string): Promise<void> {
    return rm(this.pathOf(key), { recursive: true, force: true });
  }

  async materialize(folder: string): Promise<string> {
    return this.pathOf(folder);
  }

  private pathOf(key: string): string {
    return join(this.localFolder, key);
  }
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

function inFolder<T>(folder: string, create: () => T): T {
  if (!fs.existsSync(folder)) fs.mkdirSync(folder, { recursive: true });
  return create();
}
