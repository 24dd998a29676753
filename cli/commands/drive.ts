import { openStore } from '../../lib/store/open.ts';
import { readRun } from '../../lib/store/runs.ts';
import { driveRun } from '../driving/drive-run.ts';
import { conclude } from '../ending/conclude.ts';
import type { StoreOptions } from '../options.ts';

export default async function drive(runId: string, options: StoreOptions): Promise<void> {
  const store = await openStore(options.store);
  await conclude(store, await driveRun(store, await readRun(store, runId)), options);
}
