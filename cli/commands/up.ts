import { usesCluster } from '../../engine/connect.ts';
import { holdEmbeddedServer } from '../../engine/embedded.ts';
import { EngineState } from '../../engine/state.ts';
import { hasKey, readCredentials } from '../../lib/claude/credentials.ts';
import { InputError } from '../../lib/errors.ts';
import { openStore } from '../../lib/store/open.ts';
import { inBackground } from '../driving/detach.ts';
import type { StoreOptions } from '../options.ts';
import { print, tell, warn } from '../output.ts';

export default async function up(options: StoreOptions): Promise<void> {
  if (usesCluster())
    throw new InputError('The Temporal settings name a cluster. Run `evalpipe worker` to work for it.');
  const store = await openStore(options.store);
  const server = await holdEmbeddedServer(store.localFolder, 'run', tell);
  try {
    const hasWorker = async (): Promise<boolean> => new EngineState(store.localFolder).users('worker').length > 0;
    const wasUp = await hasWorker();
    if (!wasUp) await inBackground(store, ['worker'], hasWorker);
    print(server.uiUrl);
    tell('Temporal and a worker are running, until `evalpipe down`.');
    if (wasUp)
      tell(
        'That worker was running already, and keeps the key and settings that it began with. To change them, run `down` first.',
      );
    else if (!hasKey(readCredentials()))
      warn('ANTHROPIC_API_KEY is not set, so this worker cannot grade a night that needs it.');
  } finally {
    await server.release();
  }
}
