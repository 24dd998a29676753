import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { stopServer } from '../../engine/server.ts';
import { EngineState } from '../../engine/state.ts';
import { InputError } from '../../lib/errors.ts';
import { isAlive } from '../../lib/processes.ts';
import { openStore } from '../../lib/store/open.ts';
import type { StoreOptions } from '../options.ts';
import { print } from '../output.ts';

export default async function down(options: StoreOptions): Promise<void> {
  const state = new EngineState((await openStore(options.store)).localFolder);
  if (state.users('run').length > 0) {
    throw new InputError('A run is using the Temporal server. Wait for it, or stop it with `evalpipe cancel`.');
  }
  const workers = state.users('worker');
  for (const pid of workers) process.kill(pid, 'SIGTERM');
  while (workers.some(isAlive)) await sleep(50);

  const wasUp = existsSync(state.folder) && (await state.exclusively(() => stopServer(state)));
  print(wasUp || workers.length > 0 ? 'Temporal is stopped.' : 'Temporal was not running.');
}
