import { openStore } from '../../lib/store/open.ts';
import { readRun } from '../../lib/store/runs.ts';
import { driveRun } from '../drive.ts';
import type { StoreOptions } from '../options.ts';
import { conclude } from '../run/conclude.ts';

export default async function drive(runId: string, options: StoreOptions): Promise<void> {
  const store = await openStore(options.store);
  await conclude(store, await driveRun(store, await readRun(store, runId)), options);
}
