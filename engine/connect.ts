import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import type { NativeConnection } from '@temporalio/worker';
import type { Store } from '../lib/store/store.ts';
import { holdEmbeddedServer } from './embedded.ts';

/** The task queue of schedules and of outside clusters. An embedded run has one of its own. */
export const SHARED_QUEUE = 'evalpipe';

export interface Engine {
  connection: NativeConnection;
  client: Client;
  isEmbedded: boolean;
  /** The workflow's page in Temporal's UI, where its address is known. */
  linkTo(workflowId: string): string | null;
  close(): Promise<void>;
}

export async function connectEngine(
  store: Store,
  { role, tell }: { role: 'run' | 'worker'; tell: (message: string) => void },
): Promise<Engine> {
  // Loading the SDK takes about as long as starting the server, so the two go side by side.
  const starting = holdEmbeddedServer(store.localFolder, role, tell);
  const [server, { connectTo, keepHistories }] = await Promise.all([
    starting,
    afterSpawn(starting).then(() => import('./client.ts')),
  ]);
  const { connection, client } = await connectTo({ address: server.address }, 'default');
  await keepHistories(client);
  return {
    connection,
    client,
    isEmbedded: true,
    linkTo: (workflowId) => `${server.uiUrl}/namespaces/default/workflows/${encodeURIComponent(workflowId)}`,
    async close(): Promise<void> {
      await connection.close();
      await server.release();
    },
  };
}

/** An import blocks the event loop, and would hold up the few steps that lead to the spawn. */
function afterSpawn(starting: Promise<unknown>): Promise<unknown> {
  return Promise.race([starting, sleep(40)]);
}

/** Whether the settings name an outside cluster, whose workers do the work of real runs. */
export function usesCluster(): boolean {
  return false;
}
