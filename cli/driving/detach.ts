import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SHARED_QUEUE, usesCluster } from '../../engine/connect.ts';
import { InputError } from '../../lib/errors.ts';
import { builtFile } from '../../lib/package.ts';
import { isAlive, spawnDetached } from '../../lib/processes.ts';
import { readRun } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import type { Run } from '../../schemas/run.ts';
import { commandFor } from '../ending/next-steps.ts';
import type { ReportingOptions } from '../options.ts';
import { print, printJson, tell } from '../output.ts';
import { submitRun } from './drive-run.ts';
import { withSession } from './session.ts';

/** Runs another evalpipe command in the background, and waits until it is under way. Its words go to a log in the store. */
export async function inBackground(
  store: Store,
  args: string[],
  isReady: (pid: number) => Promise<boolean>,
): Promise<{ log: string }> {
  const folder = join(store.localFolder, 'logs');
  const log = join(folder, `${args.join('-')}.log`);
  await mkdir(folder, { recursive: true });
  const pid = await spawnDetached(process.execPath, [builtFile('evalpipe.js'), ...args, '--store', store.location], {
    log,
  });
  while (true) {
    const wasAlive = isAlive(pid);
    if (await isReady(pid)) return { log };
    if (!wasAlive)
      throw new InputError(
        `The background process ended at once. From ${log}:\n${(await readFile(log, 'utf8')).slice(-2000)}`,
      );
    await sleep(50);
  }
}

export async function detach(store: Store, run: Run, { json }: ReportingOptions): Promise<void> {
  const isTakenOver = async (): Promise<boolean> => (await readRun(store, run.id)).owner?.pid !== process.pid;
  if (usesCluster() && !run.simulated) await leaveToCluster(store, run);
  else await inBackground(store, ['drive', run.id], isTakenOver);
  const { temporalUrl } = await readRun(store, run.id);
  if (json) printJson({ run_id: run.id, status: 'running', simulated: run.simulated, temporal_url: temporalUrl });
  else print(run.id);
  if (temporalUrl) tell(temporalUrl);
  tell(
    `Running in the background${run.simulated ? ' (simulated)' : ''}. To follow it: ${commandFor('status', store, run)}`,
  );
}

/** Nothing stays behind on this machine, which may be a CI job that is about to end. */
function leaveToCluster(store: Store, run: Run): Promise<void> {
  return withSession(store, { simulated: false, concurrency: null }, async (session) => {
    const { describeNoWorker, hasWorker } = await import('../../engine/pollers.ts');
    const { handle } = await submitRun(session, run);
    const isServed = await hasWorker(handle.client, SHARED_QUEUE).catch(() => true);
    if (!isServed) tell(describeNoWorker(handle.client, SHARED_QUEUE));
  });
}
