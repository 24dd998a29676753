import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join, posix } from 'node:path';
import { contentHash } from '../hash.ts';
import type { S3Object, Version } from './s3-bucket.ts';

const KEPT_MS = 7 * 86_400_000;
const DRAFT = '.draft';

/** Copies of a bucket's folders on this machine. Any number of processes may share them. */
export class S3Copies {
  private isSwept = false;

  constructor(
    private readonly root: string,
    private readonly download: (key: string) => Promise<Version | undefined>,
  ) {}

  /** Brings a folder's copy in line with its listing, fetching only what has changed, and returns its path. */
  async refresh(folder: string, objects: S3Object[]): Promise<string> {
    const home = this.homeOf(folder);
    fs.mkdirSync(home, { recursive: true, mode: 0o700 });
    fs.utimesSync(home, new Date(), new Date());
    this.sweep();

    const listed = new Set(objects.map(({ key }) => posix.basename(key)));
    for (const name of fs.readdirSync(home)) {
      if (!listed.has(name) && !name.endsWith(DRAFT)) fs.rmSync(join(home, name), { force: true });
    }
    await Promise.all(objects.map((object) => this.copy(object, join(home, posix.basename(object.key)))));
    return home;
  }

  forget(folder: string): void {
    fs.rmSync(this.homeOf(folder), { recursive: true, force: true });
  }

  private async copy({ key, etag, size }: S3Object, path: string): Promise<void> {
    const copied = fs.statSync(path, { throwIfNoEntry: false });
    if (copied?.size === size && copied.mtimeMs === stampOf(etag) * 1000) return;
    const version = await this.download(key);
    if (!version) return fs.rmSync(path, { force: true });
    const draft = `${path}.${randomUUID()}${DRAFT}`;
    fs.writeFileSync(draft, version.content);
    fs.utimesSync(draft, new Date(), stampOf(version.etag));
    fs.renameSync(draft, path);
  }

  /** A worker would otherwise keep every run that it ever summed up. */
  private sweep(): void {
    if (this.isSwept) return;
    this.isSwept = true;
    setTimeout(() => {
      this.isSwept = false;
    }, 3_600_000).unref();
    for (const name of fs.readdirSync(this.root)) {
      const usedAt = fs.statSync(join(this.root, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (usedAt < Date.now() - KEPT_MS) fs.rmSync(join(this.root, name), { recursive: true, force: true });
    }
  }

  private homeOf(folder: string): string {
    return join(this.root, contentHash(folder));
  }
}

/** A copy carries its version as its modification time, so that one rename replaces both. */
function stampOf(etag: string): number {
  return Number.parseInt(contentHash(etag).slice(0, 8), 16) >>> 2;
}
