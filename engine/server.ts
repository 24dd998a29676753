import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../lib/errors.ts';
import { builtFile } from '../lib/package.ts';
import { isAlive, spawnDetached } from '../lib/processes.ts';
import { freePort, isListening, LOOPBACK } from './ports.ts';
import type { EngineState, ServerRecord } from './state.ts';

const START_TIMEOUT_MS = 60_000;

const PRAGMAS = ['journal_mode=WAL', 'synchronous=NORMAL'];

const DYNAMIC_CONFIG = [
  'frontend.enableServerVersionCheck=false',
  // By default the server hands on about ten tasks a second, one after another.
  'history.transferProcessorMaxPollRPS=1000',
  'matching.numTaskqueueReadPartitions=1',
  'matching.numTaskqueueWritePartitions=1',
  'system.enableActivityEagerExecution=true',
];

/** The store's server, started if it is not running. Call it while holding the state's lock. */
export async function ensureServer(state: EngineState, binary: () => Promise<string>): Promise<ServerRecord> {
  const last = state.readServer();
  if (last && (await isRunning(last))) {
    if (existsSync(state.database)) return last;
    await stopServer(state);
  }
  if (!existsSync(state.database)) deleteDatabase(state);

  // Another process can take a port between our choosing it and the server's binding it.
  const started = (await tryStart(state, await binary(), last)) ?? (await tryStart(state, await binary()));
  if (started) return started;

  // A damaged database is not worth keeping: but for schedules, it holds nothing that the store lacks.
  deleteDatabase(state);
  const fresh = await tryStart(state, await binary());
  if (fresh) return fresh;
  const lastWords = readFileSync(logOf(state), 'utf8').trim().split('\n').slice(-5).join('\n');
  throw new InputError(`The Temporal server (${await binary()}) did not start. From ${logOf(state)}:\n${lastWords}`);
}

/** Returns whether there was one to stop. */
export async function stopServer(state: EngineState): Promise<boolean> {
  const server = state.readServer();
  if (!server || !(await isRunning(server))) return false;
  // Its database survives this, and a polite signal takes it a second.
  process.kill(server.pid, 'SIGKILL');
  while (isAlive(server.pid)) await sleep(5);
  return true;
}

async function isRunning({ pid, port }: ServerRecord): Promise<boolean> {
  return isAlive(pid) && isListening(port);
}

/** No time at all in CI, where nobody will open the UI. */
export function idleMinutes(): number {
  const { CI, EVALPIPE_IDLE_MINUTES } = process.env;
  const minutes = Number.parseFloat(EVALPIPE_IDLE_MINUTES ?? '');
  if (minutes >= 0) return minutes;
  return CI && CI !== 'false' && CI !== '0' ? 0 : 15;
}

async function tryStart(state: EngineState, binary: string, last?: ServerRecord): Promise<ServerRecord | undefined> {
  const [port, uiPort] = await Promise.all([freePort(last?.port), freePort(last?.uiPort)]);
  const args = [
    ...['server', 'start-dev', '--ip', LOOPBACK, '--port', String(port), '--ui-port', String(uiPort)],
    ...['--db-filename', state.database, '--log-level', 'error', '--disable-config-file', '--disable-config-env'],
    ...PRAGMAS.flatMap((pragma) => ['--sqlite-pragma', pragma]),
    ...DYNAMIC_CONFIG.flatMap((value) => ['--dynamic-config-value', value]),
  ];
  // These two outlive the command, so they get none of its keys.
  const { PATH, HOME, TMPDIR, SystemRoot } = process.env;
  const env = { PATH, HOME, TMPDIR, SystemRoot, TEMPORAL_VERSION_CHECK_DISABLED: '1' };
  const options = { cwd: state.folder, env, log: logOf(state) };

  const server = { pid: await spawnDetached(binary, args, options), port, uiPort };
  state.writeServer(server);
  const keeperArgs = [builtFile('keeper.js'), state.storeFolder, String(server.pid), String(idleMinutes())];
  await spawnDetached(process.execPath, keeperArgs, options);

  // The port opens a second before the server says that it is ready.
  for (const deadline = Date.now() + START_TIMEOUT_MS; isAlive(server.pid); await sleep(10)) {
    if (await isListening(port)) return server;
    if (Date.now() > deadline) process.kill(server.pid, 'SIGKILL');
  }
  return undefined;
}

function deleteDatabase({ database }: EngineState): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(database + suffix, { force: true });
}

function logOf(state: EngineState): string {
  return join(state.folder, 'server.log');
}
