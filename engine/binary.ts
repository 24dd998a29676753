import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { InputError, messageOf } from '../lib/errors.ts';
import { cacheFolder } from '../lib/package.ts';

const EXECUTABLE = process.platform === 'win32' ? 'temporal.exe' : 'temporal';

const LOADER = '/lib64/ld-linux-x86-64.so.2';

const HOW_TO_INSTALL = `Install the Temporal CLI yourself, then put it on PATH or name it in EVALPIPE_TEMPORAL_BINARY:
  brew install temporal
  conda install -c conda-forge temporalio-cli`;

/** The Temporal CLI, which holds the server: from the setting, PATH or the cache, and installed into the cache if need be. */
export async function findTemporal(tell: (message: string) => void): Promise<string> {
  const named = process.env.EVALPIPE_TEMPORAL_BINARY;
  if (named && !existsSync(named))
    throw new InputError(`EVALPIPE_TEMPORAL_BINARY names ${named}, which does not exist.`);
  const cache = cacheFolder();
  const cached = join(cache, EXECUTABLE);
  const found = named || onPath('temporal') || (existsSync(cached) && cached);
  if (found) return found;

  tell(`Installing the Temporal server into ${cache}. This happens once.`);
  try {
    await install(cache, cached);
    return cached;
  } catch (error) {
    throw new InputError(`The Temporal server could not be installed: ${messageOf(error).trim()}\n${HOW_TO_INSTALL}`);
  }
}

/** It appears by rename, so two commands may install at once. */
async function install(cache: string, destination: string): Promise<void> {
  await mkdir(cache, { recursive: true });
  const scratch = await mkdtemp(join(cache, 'installing-'));
  try {
    const conda = ['micromamba', 'mamba', 'conda'].map(onPath).find(Boolean);
    const binary = conda ? await fromCondaForge(conda, scratch) : await fromTemporal(scratch);
    await rename(conda && existsSync(LOADER) ? await behindLoader(binary, destination) : binary, destination);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function fromCondaForge(conda: string, scratch: string): Promise<string> {
  const prefix = join(scratch, 'environment');
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await promisify(execFile)(conda, ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, 'temporalio-cli']);
  return which(EXECUTABLE, { path: ['bin', 'Library/bin'].map((folder) => join(prefix, folder)).join(delimiter) });
}

/**
 * A starting server hashes its own executable, which for conda's 600 MB takes a core for a second. Run by the system's
 * loader, it hashes that instead. Returns a script that does so.
 */
async function behindLoader(binary: string, destination: string): Promise<string> {
  const script = `${binary}.sh`;
  await rename(binary, `${destination}.bin`);
  await writeFile(script, `#!/bin/sh\nexec ${LOADER} "$0.bin" "$@"\n`, { mode: 0o755 });
  return script;
}

/** The SDK downloads the server only on the way to starting one. */
async function fromTemporal(downloadDir: string): Promise<string> {
  const { TestWorkflowEnvironment } = await import('@temporalio/testing');
  const environment = await TestWorkflowEnvironment.createLocal({
    server: { executable: { type: 'cached-download', downloadDir } },
  });
  await environment.teardown();
  const [downloaded = EXECUTABLE] = await readdir(downloadDir);
  return join(downloadDir, downloaded);
}

function onPath(command: string): string | null {
  return which.sync(command, { nothrow: true });
}
