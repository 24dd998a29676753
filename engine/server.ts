import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../lib/errors.ts';
import { builtFile } from '../lib/package.ts';
import { isAlive, spawnDetached } from '../lib/processes.ts';
import { findTemporal } from './binary.ts';
import { freePort, isListening, LOOPBACK } from './ports.ts';
import type { EngineState, ServerRecord } from './state.ts';

const START_TIMEOUT_MS = 60_000;

const SQLITE_SUFFIXES = ['', '-wal', '-shm'];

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
export async function ensureServer(state: EngineState, tell: (message: string) => void): Promise<ServerRecord> {
  const last = state.readServer();
  if (last && (await isRunning(last))) {
    if (existsSync(state.database)) return last;
    await stopServer(state);
  }
  if (!existsSync(state.database)) deleteDatabase(state.database);

  // Another process can take a port between our choosing it and the server's binding it.
  const binary = await findTemporal(tell);
  const started =
    (await tryStart(state, binary, last)) ?? (await tryStart(state, binary)) ?? (await tryAfresh(state, binary, tell));
  if (started) return started;
  const lastWords = readFileSync(logOf(state), 'utf8').trim().split('\n').slice(-5).join('\n');
  throw new InputError(`The Temporal server (${binary}) did not start. From ${logOf(state)}:\n${lastWords}`);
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

/** The database may be damaged. It is kept, since schedules live nowhere else, and put back if it was not to blame. */
async function tryAfresh(
  state: EngineState,
  binary: string,
  tell: (message: string) => void,
): Promise<ServerRecord | undefined> {
  const { database } = state;
  if (!existsSync(database)) return undefined;
  const aside = `${database}.damaged-${Date.now()}`;
  moveDatabase(database, aside);
  const server = await tryStart(state, binary);
  if (!server) {
    moveDatabase(aside, database);
    return undefined;
  }
  tell(
    `Temporal could not open its database, so it has a new one. The old one is now ${aside}. ` +
      'Runs are not affected, but schedules are lost: make them again with `evalpipe schedule FILE`.',
  );
  return server;
}

function moveDatabase(from: string, to: string): void {
  deleteDatabase(to);
  for (const suffix of SQLITE_SUFFIXES) if (existsSync(from + suffix)) renameSync(from + suffix, to + suffix);
}

function deleteDatabase(path: string): void {
  for (const suffix of SQLITE_SUFFIXES) rmSync(path + suffix, { force: true });
}

function logOf(state: EngineState): string {
  return join(state.folder, 'server.log');
}
