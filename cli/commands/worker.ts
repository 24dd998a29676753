import { connectEngine, SHARED_QUEUE } from '../../engine/connect.ts';
import { sharedWorkerOptions } from '../../engine/shared-worker.ts';
import { hasKey, readCredentials } from '../../lib/claude/credentials.ts';
import { VERSION } from '../../lib/package.ts';
import { openStore } from '../../lib/store/open.ts';
import { startWorker } from '../../worker.ts';
import { EXIT } from '../exit-codes.ts';
import type { StoreOptions } from '../options.ts';
import { sendWarningsTo } from '../output.ts';
import { onStopRequest } from '../stop-requests.ts';
import { type LogFormat, openLog, temporalLogger } from '../worker-log.ts';

interface WorkerOptions extends StoreOptions {
  concurrency?: number;
  logFormat: LogFormat;
  metrics?: string;
}

export default async function worker({ concurrency, logFormat, metrics, ...options }: WorkerOptions): Promise<void> {
  const log = openLog(logFormat);
  sendWarningsTo((message) => log('warn', message));
  if (!hasKey(readCredentials())) log('warn', 'ANTHROPIC_API_KEY is not set, so a run that needs it will stop here');

  const store = await openStore(options.store);
  const engine = await connectEngine(store, {
    role: 'worker',
    tell: (message) => log('info', message),
    telemetry: { logger: temporalLogger(log), metricsAddress: metrics },
  });
  try {
    const tuning = sharedWorkerOptions(concurrency, log);
    const running = startWorker(engine, store, { taskQueue: SHARED_QUEUE, concurrency, tuning });
    onStopRequest((signal, isRepeat) => {
      if (isRepeat) process.exit(EXIT.incomplete);
      log('info', 'Draining: waiting for the replies that are already paid for', { signal });
      running.stop().catch(() => {});
    });
    log('info', 'Worker started', {
      address: engine.address,
      namespace: engine.client.options.namespace,
      task_queue: SHARED_QUEUE,
      store: store.location,
      concurrency,
      metrics,
      version: VERSION,
    });
    await running.stopped;
    log('info', 'Worker stopped');
  } finally {
    await engine.close();
  }
}
