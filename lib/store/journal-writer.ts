import { randomBytes } from 'node:crypto';
import type { Entry } from '../../schemas/journal.ts';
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
    private readonly listSegments: () => Promise<string[]>,
    private readonly segment: string,
  ) {}

  static async open(store: Store, folder: string): Promise<JournalWriter> {
    const listSegments = (): Promise<string[]> => store.children(folder);
    const number = Number.parseInt((await listSegments()).at(-1) ?? '0', 10) + 1;
    const segment = `${String(number).padStart(5, '0')}-${randomBytes(4).toString('hex')}`;
    const log = await store.openLog(`${folder}/${segment}`);
    return new JournalWriter(await Journal.read(store, folder), log, listSegments, segment);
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
  }

  async hasSuccessor(): Promise<boolean> {
    return !(await this.listSegments()).at(-1)?.startsWith(this.segment);
  }

  close(): Promise<void> {
    return this.log.close();
  }
}
