import { usesCluster } from '../../engine/connect.ts';
import { holdEmbeddedServer } from '../../engine/embedded.ts';
import { EngineState } from '../../engine/state.ts';
import { InputError } from '../../lib/errors.ts';
import { openStore } from '../../lib/store/open.ts';
import { inBackground } from '../driving/detach.ts';
import type { StoreOptions } from '../options.ts';
import { print, tell } from '../output.ts';

export default async function up(options: StoreOptions): Promise<void> {
  if (usesCluster())
    throw new InputError('The Temporal settings name a cluster. Run `evalpipe worker` to work for it.');
  const store = await openStore(options.store);
  const server = await holdEmbeddedServer(store.localFolder, 'run', tell);
  try {
    const hasWorker = async (): Promise<boolean> => new EngineState(store.localFolder).users('worker').length > 0;
    if (!(await hasWorker())) await inBackground(store, ['worker'], hasWorker);
    print(server.uiUrl);
    tell('Temporal and a worker are running, until `evalpipe down`.');
  } finally {
    await server.release();
  }
}
