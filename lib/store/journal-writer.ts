import { randomBytes } from 'node:crypto';
import type { Entry } from '../../schemas/journal.ts';
import { coalesce } from '../coalesce.ts';
import { Journal } from './journal.ts';
import type { Log, Store } from './store.ts';

/**
 * Appends to a journal, in a segment of its own. A writer creates its segment before it reads the others, so one that
 * was presumed dead either sees that it has a successor, or wrote in time for the successor to read it.
 */
export class JournalWriter {
  private mayBeTorn = false;

  private constructor(
    readonly journal: Journal,
    private readonly log: Log,
    readonly hasSuccessor: () => Promise<boolean>,
  ) {}

  static async open(store: Store, folder: string): Promise<JournalWriter> {
    const number = Number.parseInt((await store.children(folder)).at(-1) ?? '0', 10) + 1;
    const segment = `${String(number).padStart(5, '0')}-${randomBytes(4).toString('hex')}`;
    const log = await store.openLog(`${folder}/${segment}`);
    // `~` sorts after every file of this segment.
    const hasSuccessor = coalesce(async () => (await store.children(folder, `${segment}~`)).length > 0);
    return new JournalWriter(await Journal.read(store, folder), log, hasSuccessor);
  }

  async append(entry: Entry): Promise<void> {
    const line = (this.mayBeTorn ? '\n' : '') + JSON.stringify(entry);
    try {
      await this.log.append(line);
    } catch (error) {
      this.mayBeTorn = true;
      throw error;
    }
    this.journal.bytes += Buffer.byteLength(line) + 1;
    this.journal.apply(entry);
    // A successor must be able to count this money before it is spent.
    if (entry.type === 'reserve') await this.log.flush();
  }

  close(): Promise<void> {
    return this.log.close();
  }
}
