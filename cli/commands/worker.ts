import { connectEngine, SHARED_QUEUE } from '../../engine/connect.ts';
import { openStore } from '../../lib/store/open.ts';
import { startWorker } from '../../worker.ts';
import type { StoreOptions } from '../options.ts';
import { tell } from '../output.ts';

export default async function worker(options: StoreOptions & { concurrency?: number }): Promise<void> {
  const store = await openStore(options.store);
  const engine = await connectEngine(store, { role: 'worker', tell });
  try {
    const running = await startWorker(engine, store, { taskQueue: SHARED_QUEUE, concurrency: options.concurrency });
    const drain = (): void => void running.stop().catch(() => {});
    process.once('SIGINT', drain).once('SIGTERM', drain);
    tell(`Working on task queue "${SHARED_QUEUE}", with the store ${store.location}.`);
    await running.stopped;
  } finally {
    await engine.close();
  }
}
