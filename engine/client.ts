import { Client } from '@temporalio/client';
import { DefaultLogger, NativeConnection, type NativeConnectionOptions, Runtime } from '@temporalio/worker';

/** One connection serves both the client and the worker. */
export async function connectTo(
  options: NativeConnectionOptions,
  namespace: string,
): Promise<{ connection: NativeConnection; client: Client }> {
  // Commands handle signals themselves, and tell of a retry in their own words.
  Runtime.install({
    shutdownSignals: [],
    logger: new DefaultLogger('ERROR', process.env.EVALPIPE_DEBUG ? undefined : () => {}),
    telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } },
  });
  const connection = await NativeConnection.connect(options);
  return { connection, client: new Client({ connection, namespace }) };
}

/** Finished runs leave the UI after a day by default. */
export async function keepHistories(client: Client): Promise<void> {
  await client.workflowService.updateNamespace({
    namespace: client.options.namespace,
    config: { workflowExecutionRetentionTtl: { seconds: (90 * 24 * 3600) as never } },
  });
}
