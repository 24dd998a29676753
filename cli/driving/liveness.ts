import { hostname } from 'node:os';
import { usesCluster } from '../../engine/connect.ts';
import { EngineState } from '../../engine/state.ts';
import { InputError } from '../../lib/errors.ts';
import { isUnderWay } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import type { Run } from '../../schemas/run.ts';
import { commandFor } from '../ending/next-steps.ts';
import { withEngine } from './session.ts';

export async function checkNotServed(store: Store, run: Run): Promise<void> {
  if (await isBeingServed(store, run))
    throw new InputError(`Run ${run.id} is still going. To follow it: ${commandFor('status', store, run)}`);
}

/** Whether some worker is really on this run. Its record may say so long after a crash, or in a copy of the store. */
export async function isBeingServed(store: Store, run: Run): Promise<boolean> {
  if (!isUnderWay(run)) return false;
  if (run.owner) {
    const holdsLease = usesCluster() || new EngineState(store.localFolder).users().includes(run.owner.pid);
    return run.owner.host === hostname() && holdsLease;
  }
  if (run.cluster && !usesCluster() && process.env.TEMPORAL_ADDRESS !== '') {
    throw new InputError(
      `Run ${run.id} is on the Temporal cluster at ${run.cluster}, so set TEMPORAL_ADDRESS to reach it. ` +
        'If that cluster is gone for good, set it to "" to take the run over here.',
    );
  }
  const described = await withEngine(store, ({ client }) =>
    client.workflow
      .getHandle(run.id)
      .describe()
      .catch(() => undefined),
  );
  return described?.status.name === 'RUNNING';
}
