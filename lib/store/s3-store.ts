import { join, posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { InputError, StoreOutage } from '../errors.ts';
import { contentHash } from '../hash.ts';
import { cacheFolder } from '../package.ts';
import { keys } from './layout.ts';
import { S3Bucket, type Version } from './s3-bucket.ts';
import { S3Copies } from './s3-copies.ts';
import { S3Log } from './s3-log.ts';
import type { Log, Store, StoredFile } from './store.ts';

const REQUESTS_AT_ONCE = 64;
const REMEMBERED_BYTES = 32_000_000;

/** Needs what Amazon S3 gives: a read or a listing that follows a write sees it. */
export class S3Store implements Store {
  readonly localFolder: string;
  private readonly bucket: S3Bucket;
  private readonly copies: S3Copies;
  /** A shard looks up all of its replies at once. Writes must not queue behind that, nor logs behind anything. */
  private readonly reading = pLimit(REQUESTS_AT_ONCE);
  private readonly writing = pLimit(REQUESTS_AT_ONCE);
  /** Spares `readAll` the files that a listing shows to be unchanged. */
  private readonly remembered = new LRUCache<string, Version>({
    maxSize: REMEMBERED_BYTES,
    sizeCalculation: ({ content }) => content.length + 500,
  });

  private constructor(readonly location: string) {
    this.bucket = new S3Bucket(location);
    const name = contentHash([this.bucket.endpoint, location.replace(/\/+$/, '')]);
    this.localFolder = join(cacheFolder(), 'stores', name);
    this.copies = new S3Copies(join(this.localFolder, 'copies'), (key) => this.download(key));
  }

  /** One request shows a wrong name, key or address before anything else is done. */
  static async open(location: string): Promise<S3Store> {
    const store = new S3Store(location);
    await store.children(keys.runs, '~').catch((error) => {
      if (!(error instanceof StoreOutage)) throw error;
      throw new InputError(`${error.message} Check the network, and AWS_ENDPOINT_URL_S3 if it is set.`);
    });
    return store;
  }

  async read(key: string): Promise<Buffer | undefined> {
    return (await this.download(key))?.content;
  }

  async readAll(folder: string): Promise<Map<string, Buffer>> {
    const { objects } = await this.bucket.list(folder, { shallow: true });
    const files = await Promise.all(
      objects.map(async ({ key, etag, size }): Promise<[string, Buffer][]> => {
        const known = size === 0 ? { etag, content: Buffer.alloc(0) } : this.remembered.get(key);
        const version = known?.etag === etag ? known : await this.download(key);
        this.remembered.set(key, version);
        return version ? [[posix.basename(key), version.content]] : [];
      }),
    );
    return new Map(files.flat());
  }

  async write(key: string, content: string | Buffer): Promise<void> {
    await this.writing(() => this.bucket.put(key, Buffer.from(content)));
  }

  async openLog(key: string): Promise<Log> {
    const log = new S3Log(async (suffix, content) => {
      this.remembered.set(key + suffix, await this.bucket.put(key + suffix, content));
    });
    await log.flush();
    return log;
  }

  async children(folder: string, after = ''): Promise<string[]> {
    const { objects, folders } = await this.bucket.list(folder, { shallow: true, after: after || undefined });
    const names = [...folders, ...objects.map(({ key }) => key)].map((key) => posix.basename(key));
    return names.filter((name) => name > after).sort();
  }

  async files(folder: string): Promise<StoredFile[]> {
    return (await this.bucket.list(folder)).objects.map(({ etag, ...file }) => file);
  }

  async remove(key: string): Promise<void> {
    const below = (await this.files(key)).map((file) => file.key);
    await this.writing.map(below.length > 0 ? below : [key], (doomed) => this.bucket.delete(doomed));
    for (const folder of new Set(below.map(posix.dirname))) this.copies.forget(folder);
  }

  async materialize(folder: string): Promise<string> {
    return this.copies.refresh(folder, (await this.bucket.list(folder, { shallow: true })).objects);
  }

  private download(key: string): Promise<Version | undefined> {
    return this.reading(() => this.bucket.get(key));
  }
}
