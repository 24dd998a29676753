import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@temporalio/client';
import {
  DefaultLogger,
  type Logger,
  NativeConnection,
  type NativeConnectionOptions,
  Runtime,
} from '@temporalio/worker';
import { InputError, messageOf } from '../lib/errors.ts';
import type { Cluster } from './cluster.ts';

const CHECK_MS = 15_000;

/** What a long-lived worker shows of itself. */
export interface Telemetry {
  logger?: Logger;
  /** Where Prometheus may scrape it, as `IP:PORT`. */
  metricsAddress?: string;
}

export interface Connected {
  connection: NativeConnection;
  client: Client;
}

let isInstalled = false;

/** One connection serves both the client and the worker. */
async function connectTo(
  options: NativeConnectionOptions,
  namespace: string,
  telemetry: Telemetry = {},
): Promise<Connected> {
  if (!isInstalled) installRuntime(telemetry);
  isInstalled = true;
  const connection = await NativeConnection.connect(options);
  return { connection, client: new Client({ connection, namespace }) };
}

/** On a busy machine the server's port is open for a while before it takes calls. */
export async function connectToEmbedded(address: string, telemetry?: Telemetry): Promise<Connected> {
  for (const deadline = Date.now() + CHECK_MS; ; await sleep(50)) {
    try {
      return await connectTo({ address }, 'default', telemetry);
    } catch (error) {
      if (Date.now() > deadline || !/not healthy yet/.test(messageOf(error))) throw error;
    }
  }
}

/** Reads the namespace once, so that a wrong setting is found before a run is submitted. */
export async function connectToCluster({ options, namespace }: Cluster, telemetry?: Telemetry): Promise<Connected> {
  let connected: Connected | undefined;
  try {
    connected = await connectTo(options, namespace, telemetry);
    const { client } = connected;
    await client.withDeadline(Date.now() + CHECK_MS, () => client.workflowService.describeNamespace({ namespace }));
    return connected;
  } catch (error) {
    await connected?.connection.close();
    if (error instanceof InputError) throw error;
    const settings = connected ? 'TEMPORAL_NAMESPACE' : 'TEMPORAL_ADDRESS, TEMPORAL_TLS*';
    throw new InputError(
      `The namespace "${namespace}" of the Temporal cluster at ${options.address} cannot be reached: ` +
        `${messageOf(error)}\nCheck ${settings} and TEMPORAL_API_KEY, or the profile that sets them. ` +
        'An empty TEMPORAL_ADDRESS selects the embedded server.',
    );
  }
}

/** Finished runs leave the UI after a day by default. */
export async function keepHistories(client: Client): Promise<void> {
  await client.workflowService.updateNamespace({
    namespace: client.options.namespace,
    config: { workflowExecutionRetentionTtl: { seconds: (90 * 24 * 3600) as never } },
  });
}

function installRuntime({ logger, metricsAddress }: Telemetry): void {
  try {
    // Commands handle signals themselves, and tell of a retry in their own words.
    Runtime.install({
      shutdownSignals: [],
      logger: logger ?? new DefaultLogger('ERROR', process.env.EVALPIPE_DEBUG ? undefined : () => {}),
      telemetryOptions: {
        logging: { filter: { core: logger ? 'WARN' : 'ERROR', other: 'ERROR' }, forward: {} },
        ...(metricsAddress && { metrics: { prometheus: { bindAddress: metricsAddress } } }),
      },
    });
  } catch (error) {
    if (!metricsAddress) throw error;
    throw new InputError(
      `Metrics cannot be served at ${metricsAddress} (${messageOf(error)}). Give --metrics a free port.`,
    );
  }
}
