import { loadClientConnectConfig } from '@temporalio/envconfig';
import type { NativeConnectionOptions } from '@temporalio/worker';
import { InputError, messageOf } from '../lib/errors.ts';

export interface Cluster {
  options: NativeConnectionOptions & { address: string };
  namespace: string;
  uiUrl: string | undefined;
}

/** The cluster that Temporal's standard variables and profiles name. An empty `TEMPORAL_ADDRESS` names none. */
export function readCluster(): Cluster | undefined {
  const { TEMPORAL_ADDRESS, TEMPORAL_PROFILE, EVALPIPE_TEMPORAL_UI } = process.env;
  if (TEMPORAL_ADDRESS === '') return undefined;
  const { connectionOptions, namespace } = readSettings();
  const { address } = connectionOptions;
  if (!address && TEMPORAL_PROFILE) {
    throw new InputError(
      `The Temporal profile "${TEMPORAL_PROFILE}" has no address. Add one, or set TEMPORAL_ADDRESS.`,
    );
  }
  if (!address) return undefined;
  if (/[/@\s]/.test(address))
    throw new InputError('Write the Temporal address as HOST:PORT, like temporal.internal:7233.');
  return {
    options: { ...connectionOptions, address },
    namespace: namespace || 'default',
    uiUrl: EVALPIPE_TEMPORAL_UI?.replace(/\/+$/, '') || undefined,
  };
}

function readSettings(): ReturnType<typeof loadClientConnectConfig> {
  // CI systems set a secret that is missing to "", and an empty API key would turn TLS on.
  const variables = Object.entries(process.env).filter((entry): entry is [string, string] => Boolean(entry[1]));
  try {
    return loadClientConnectConfig({ overrideEnvVars: Object.fromEntries(variables) });
  } catch (error) {
    // The lines after the first quote the file, which may hold a key.
    const [problem] = messageOf(error).split('\n');
    throw new InputError(
      `The Temporal settings cannot be read (${problem}). Check the TEMPORAL_* variables and ` +
        `${process.env.TEMPORAL_CONFIG_FILE || 'temporalio/temporal.toml in your configuration folder'}.`,
    );
  }
}
