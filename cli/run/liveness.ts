import { hostname } from 'node:os';
import { connectEngine, usesCluster } from '../../engine/connect.ts';
import { EngineState } from '../../engine/state.ts';
import { isUnderWay } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import type { Run } from '../../schemas/run.ts';
import { tell } from '../output.ts';

/** Whether some worker is really on this run. Its record may say so long after a crash, or in a copy of the store. */
export async function isBeingServed(store: Store, run: Run): Promise<boolean> {
  if (!isUnderWay(run)) return false;
  if (run.owner) {
    const holdsLease = usesCluster() || new EngineState(store.localFolder).users().includes(run.owner.pid);
    return run.owner.host === hostname() && holdsLease;
  }
  const engine = await connectEngine(store, { role: 'run', tell });
  try {
    const described = await engine.client.workflow
      .getHandle(run.id)
      .describe()
      .catch(() => undefined);
    return described?.status.name === 'RUNNING';
  } finally {
    await engine.close();
  }
}
