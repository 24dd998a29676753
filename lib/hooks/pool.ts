import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Hook } from '../../schemas/plan.ts';
import { InputError, Interruption, messageOf } from '../errors.ts';
import type { LoopbackServer } from '../http.ts';
import { Crew, type Seat } from './crew.ts';
import { HookProcess } from './hook-process.ts';
import { launch, workerCommand, workerEnvironment } from './launch.ts';
import type { WorkerReply } from './protocol.ts';
import { describeHook } from './reference.ts';
import { hookSeconds } from './time-limit.ts';
import type { HookJob, HookOutcome, HookRole, Hooks } from './types.ts';

/** Saved copies of hook files, to run in place of the originals. */
export interface HookCopies {
  pathOf(original: string): string;
  discard(): void;
}

/** What a pool holds from its first job until it is closed. */
interface Shift {
  crews: Record<Hook['language'], Crew>;
  workersByToken: Map<string, HookProcess>;
  gateway?: Promise<LoopbackServer>;
}

/** Runs hooks in long-lived worker processes. It starts nothing until it is needed, also after `close`. */
export class HookPool implements Hooks {
  readonly folder: string;
  private readonly copies: HookCopies | undefined;
  private readonly seenFiles = new Set<string>();
  private readonly checks = new LRUCache<string, Promise<void>>({ max: 10_000 });
  private shift: Shift | undefined;

  constructor({ folder, copies }: { folder: string; copies?: HookCopies }) {
    this.folder = resolve(folder);
    this.copies = copies;
  }

  /** The absolute paths of the hook files loaded so far, and of the local files that they import. */
  get files(): string[] {
    return [...this.seenFiles].sort();
  }

  check(hook: Hook, role: HookRole): Promise<void> {
    const key = JSON.stringify([hook, role]);
    const checked =
      this.checks.get(key) ??
      this.perform(hook, role).then((reply) => {
        if (reply.status !== 'returned') throw new InputError(reply.message);
      });
    this.checks.set(key, checked);
    return checked;
  }

  async run(job: HookJob): Promise<HookOutcome> {
    try {
      const reply = await this.perform(job.hook, job.role, job);
      return reply.status === 'returned' ? { value: undefined, ...reply } : reply;
    } catch (error) {
      if (error instanceof Interruption) throw error;
      return { status: 'crashed', message: messageOf(error), durationMs: 0 };
    }
  }

  /** Jobs that have not ended reject with an `Interruption`. */
  async close(): Promise<void> {
    const { shift } = this;
    if (!shift) return;
    this.shift = undefined;
    await Promise.all(Object.values(shift.crews).map((crew) => crew.close()));
    await (await shift.gateway)?.close();
    if (!this.shift) this.copies?.discard();
  }

  /** Loads a hook in a free worker, and calls it if there is a job. */
  private perform(written: Hook, role: HookRole, job?: HookJob): Promise<WorkerReply> {
    this.shift ??= { crews: { javascript: new Crew(), python: new Crew() }, workersByToken: new Map() };
    const { shift } = this;
    return shift.crews[written.language].withSeat(async (seat) => {
      const worker = seat.worker?.isAlive ? seat.worker : await this.startWorker(shift, seat, written.language);
      const hook = 'file' in written ? { ...written, file: this.locate(written.file) } : written;
      // Inline code compiles in no time, so only a worker's first piece is loaded apart from its call.
      const key = 'file' in hook ? `${role}/${hook.file}:${hook.name}` : 'inline';
      let reply = job && seat.loaded.has(key) ? undefined : await this.load(worker, hook, role);
      if (!reply || (job && reply.status === 'returned')) {
        seat.loaded.add(key);
        seat.checksOutlasted = 0;
        reply = await worker.request({ hook, role, args: job?.args }, job?.ask);
      }
      this.throwIfOver(shift);
      return reply.status === 'crashed' ? { ...reply, message: `${describeHook(written)} ${reply.message}` } : reply;
    });
  }

  private async load(worker: HookProcess, hook: Hook, role: HookRole): Promise<WorkerReply> {
    if ('file' in hook && !existsSync(hook.file)) {
      throw new InputError(`There is no hook file ${hook.file}. Its path is relative to the pipeline's folder.`);
    }
    const reply = await worker.request({ hook, role });
    if (reply.status !== 'returned') {
      const message = reply.status === 'crashed' ? reply.message : `cannot be loaded: ${reply.message}`;
      return { ...reply, status: 'crashed', message };
    }
    if ('file' in hook && !this.copies) {
      // Imports are reported with their links resolved, and the folder itself may be behind one.
      const realFolder = realpathSync(this.folder);
      this.seenFiles.add(hook.file);
      for (const file of reply.value as string[]) this.seenFiles.add(resolve(this.folder, relative(realFolder, file)));
    }
    return reply;
  }

  private async startWorker(shift: Shift, seat: Seat, language: Hook['language']): Promise<HookProcess> {
    const command = workerCommand(language);
    const seconds = hookSeconds();
    this.throwIfOver(shift);
    shift.gateway ??= import('./gateway.ts').then(({ startGateway }) =>
      startGateway((token) => shift.workersByToken.get(token)),
    );
    const { url } = await shift.gateway;
    this.throwIfOver(shift);

    const token = `evalpipe-hook-${randomUUID()}`;
    const sources = this.locate('.');
    const cwd = existsSync(this.folder) ? this.folder : sources;
    const child = launch([...command, sources], cwd, workerEnvironment(url, token));
    child.on('close', () => shift.workersByToken.delete(token));
    seat.worker = new HookProcess(child, seconds);
    seat.loaded.clear();
    shift.workersByToken.set(token, seat.worker);
    return seat.worker;
  }

  private locate(file: string): string {
    const original = resolve(this.folder, file);
    return this.copies?.pathOf(original) ?? original;
  }

  private throwIfOver(shift: Shift): void {
    if (shift !== this.shift) throw new Interruption('The hooks were stopped.');
  }
}
