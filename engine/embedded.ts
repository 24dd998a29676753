import { isAlive } from '../lib/processes.ts';
import { LOOPBACK } from './ports.ts';
import { ensureServer, idleMinutes, stopServer } from './server.ts';
import { EngineState } from './state.ts';

const WATCH_MS = 1000;

export interface EmbeddedServer {
  address: string;
  uiUrl: string;
  release(): Promise<void>;
}

/** Keeps the store's server up for this process, bringing it back if it dies, until `release`. */
export async function holdEmbeddedServer(
  storeFolder: string,
  role: 'run' | 'worker',
  tell: (message: string) => void,
): Promise<EmbeddedServer> {
  const state = new EngineState(storeFolder);
  const ensure = (): ReturnType<typeof ensureServer> =>
    state.exclusively(() => {
      state.renewLease(role);
      return ensureServer(state, tell);
    });

  let server = await ensure();
  let watching: Promise<void> | undefined;
  const watch = async (): Promise<void> => {
    state.renewLease(role);
    if (!isAlive(server.pid)) server = await ensure();
  };
  const timer = setInterval(() => {
    // Whoever is waiting on the server reports its absence.
    watching ??= watch()
      .catch(() => {})
      .finally(() => {
        watching = undefined;
      });
  }, WATCH_MS).unref();

  return {
    address: `${LOOPBACK}:${server.port}`,
    uiUrl: `http://${LOOPBACK}:${server.uiPort}`,
    async release(): Promise<void> {
      clearInterval(timer);
      await watching;
      state.endLease(role);
      if (idleMinutes() === 0) await state.exclusively(async () => state.users().length === 0 && stopServer(state));
    },
  };
}
