import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { isAlive } from '../lib/processes.ts';
import { unlessDamaged } from '../lib/store/store.ts';

/** A lease this old belongs to a process that has gone, even if its pid has been given to another. */
const STALE_LEASE_MS = 60_000;

export interface ServerRecord {
  pid: number;
  port: number;
  uiPort: number;
}

/** What the commands of one store know about its embedded server, kept in files beside Temporal's database. */
export class EngineState {
  readonly database: string;
  readonly folder: string;

  constructor(readonly storeFolder: string) {
    this.database = join(storeFolder, 'temporal.db');
    this.folder = join(storeFolder, 'engine');
  }

  /** Only one command at a time may start or stop the server. */
  async exclusively<T>(work: () => Promise<T>): Promise<T> {
    mkdirSync(join(this.folder, 'leases'), { recursive: true });
    const retries = { retries: 1200, factor: 1, minTimeout: 50 };
    const release = await lock(join(this.folder, 'leases'), { stale: 5000, retries, onCompromised: () => {} });
    try {
      return await work();
    } finally {
      await release().catch(() => {});
    }
  }

  /** It outlives the server, so that the next one can take the same ports and old links keep working. */
  readServer(): ServerRecord | undefined {
    const path = join(this.folder, 'server.json');
    return existsSync(path) ? unlessDamaged(readFileSync(path)) : undefined;
  }

  writeServer(server: ServerRecord): void {
    const path = join(this.folder, 'server.json');
    writeFileSync(`${path}.new`, JSON.stringify(server));
    renameSync(`${path}.new`, path);
  }

  /** Says that this process is using the server. It must be said again every few seconds. */
  renewLease(role: 'run' | 'worker'): void {
    writeFileSync(join(this.folder, 'leases', `${process.pid}.${role}`), '');
  }

  endLease(role: 'run' | 'worker'): void {
    rmSync(join(this.folder, 'leases', `${process.pid}.${role}`), { force: true });
  }

  /** The ids of the processes that are using the server. */
  users(role?: 'run' | 'worker'): number[] {
    const folder = join(this.folder, 'leases');
    const isFresh = (name: string): boolean =>
      Date.now() - (statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0) < STALE_LEASE_MS;
    return (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => name.endsWith(role ?? '') && isFresh(name))
      .map((name) => Number.parseInt(name, 10))
      .filter(isAlive);
  }
}
