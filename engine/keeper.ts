// A process of its own, which stops the embedded server once no command has used it for a while.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../lib/processes.ts';
import { EngineState } from './state.ts';

const TICK_MS = 500;

/** A command that is waking from sleep needs a moment to renew its lease. */
const SHORTEST_IDLE_MS = 3000;

const [storeFolder = '', serverPid, idleMinutes] = process.argv.slice(2);
const state = new EngineState(storeFolder);
const pid = Number(serverPid);
const mostIdleMs = Math.max(SHORTEST_IDLE_MS, Number(idleMinutes) * 60_000);

for (let idleMs = 0; isAlive(pid); await sleep(TICK_MS)) {
  idleMs = state.users().length > 0 ? 0 : idleMs + TICK_MS;
  if (!existsSync(state.folder)) process.kill(pid, 'SIGKILL');
  else if (idleMs > mostIdleMs)
    await state.exclusively(async () => state.users().length > 0 || process.kill(pid, 'SIGKILL'));
}
