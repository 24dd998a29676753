import { connectEngine, type Engine, SHARED_QUEUE } from '../../engine/connect.ts';
import { endAbandonedWorkflows, ownQueue } from '../../engine/own-queues.ts';
import type { HookPool } from '../../lib/hooks/pool.ts';
import type { Store } from '../../lib/store/store.ts';
import type { RunningWorker } from '../../worker.ts';
import { tell } from '../output.ts';
import { ProgressBoard } from './progress-board.ts';

export interface SessionOptions {
  simulated: boolean;
  concurrency: number | null;
  warmHooks?: HookPool;
}

/** What a command needs to run workflows. */
export interface Session {
  store: Store;
  engine: Engine;
  taskQueue: string;
  /** Inside this command, so that it has the command's key, endpoint and virtualenv. A cluster has its own workers. */
  worker: RunningWorker | undefined;
  board: ProgressBoard;
  close(): Promise<void>;
}

export async function openSession(
  store: Store,
  { simulated, concurrency, warmHooks }: SessionOptions,
): Promise<Session> {
  const engine = await connectEngine(store, { role: 'run', tell });
  const board = new ProgressBoard(store);
  if (!engine.isEmbedded && !simulated) {
    return { store, engine, taskQueue: SHARED_QUEUE, worker: undefined, board, close: () => engine.close() };
  }

  // Only tidying, so it neither holds the command up nor fails it.
  const tidied = engine.isEmbedded ? endAbandonedWorkflows(engine.client).catch(() => {}) : undefined;
  const disconnect = (): Promise<void> => Promise.resolve(tidied).then(() => engine.close());
  try {
    const { startWorker } = await import('../../worker.ts');
    const taskQueue = ownQueue();
    const worker = startWorker(engine, store, {
      taskQueue,
      concurrency: concurrency ?? undefined,
      warmHooks,
      onProgress: (runId, shard, progress) => board.show(runId, shard, progress),
    });
    return { store, engine, taskQueue, worker, board, close: () => worker.stop().finally(disconnect) };
  } catch (error) {
    await disconnect();
    throw error;
  }
}

export async function withSession<T>(
  store: Store,
  options: SessionOptions,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  const session = await openSession(store, options);
  return use(session).finally(() => session.close());
}

/** For a command that only asks things of Temporal, and needs no worker. */
export async function withEngine<T>(store: Store, use: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = await connectEngine(store, { role: 'run', tell });
  return use(engine).finally(() => engine.close());
}
