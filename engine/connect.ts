import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../lib/store/store.ts';
import type { Connected, Telemetry } from './client.ts';
import { type Cluster, readCluster } from './cluster.ts';
import { holdEmbeddedServer } from './embedded.ts';

/** The task queue of schedules and of outside clusters. An embedded run has one of its own. */
export const SHARED_QUEUE = process.env.EVALPIPE_TASK_QUEUE || 'evalpipe';

export interface Engine extends Connected {
  isEmbedded: boolean;
  address: string;
  /** The workflow's page in Temporal's UI, where its address is known. */
  linkTo(workflowId: string): string | null;
  close(): Promise<void>;
}

interface EngineOptions {
  role: 'run' | 'worker';
  tell: (message: string) => void;
  telemetry?: Telemetry;
}

export async function connectEngine(store: Store, options: EngineOptions): Promise<Engine> {
  const cluster = readCluster();
  return cluster ? joinCluster(cluster, options) : joinEmbedded(store, options);
}

/** Whether the settings name an outside cluster, whose workers do the work of real runs. */
export function usesCluster(): boolean {
  return readCluster() !== undefined;
}

async function joinCluster(cluster: Cluster, { telemetry }: EngineOptions): Promise<Engine> {
  const { connection, client } = await (await import('./client.ts')).connectToCluster(cluster, telemetry);
  return {
    connection,
    client,
    isEmbedded: false,
    address: cluster.options.address,
    linkTo: (workflowId) => (cluster.uiUrl ? pageOf(cluster.uiUrl, cluster.namespace, workflowId) : null),
    close: () => connection.close(),
  };
}

async function joinEmbedded(store: Store, { role, tell, telemetry }: EngineOptions): Promise<Engine> {
  // Loading the SDK takes about as long as starting the server, so the two go side by side.
  const starting = holdEmbeddedServer(store.localFolder, role, tell);
  const [server, { connectToEmbedded, keepHistories }] = await Promise.all([
    starting,
    afterSpawn(starting).then(() => import('./client.ts')),
  ]);
  const { connection, client } = await connectToEmbedded(server.address, telemetry);
  // It only keeps finished runs in the UI, so it neither holds the command up nor fails it.
  const kept = setImmediate()
    .then(() => keepHistories(client))
    .catch(() => {});
  return {
    connection,
    client,
    isEmbedded: true,
    address: server.address,
    linkTo: (workflowId) => pageOf(server.uiUrl, 'default', workflowId),
    async close(): Promise<void> {
      await kept;
      await connection.close();
      await server.release();
    },
  };
}

function pageOf(uiUrl: string, namespace: string, workflowId: string): string {
  return `${uiUrl}/namespaces/${encodeURIComponent(namespace)}/workflows/${encodeURIComponent(workflowId)}`;
}

/** An import blocks the event loop, and would hold up the few steps that lead to the spawn. */
function afterSpawn(starting: Promise<unknown>): Promise<unknown> {
  return Promise.race([starting, sleep(40)]);
}
