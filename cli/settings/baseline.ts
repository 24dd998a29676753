import { InputError } from '../../lib/errors.ts';
import { findRun, previousRun } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import type { Run } from '../../schemas/run.ts';
import { warn } from '../output.ts';

/** The run that `report --baseline` names. `previous` is the one before the run reported on. */
export async function findBaseline(store: Store, name: string | undefined, run: Run): Promise<Run | undefined> {
  if (name === undefined) return undefined;
  return name === 'previous' ? previousRun(store, run) : namedBaseline(store, name, run.simulated);
}

/**
 * The same for a run that is yet to be made, so that a wrong id is found first. `latest` and `previous` both mean the
 * pipeline's last run before it, which a first run does without.
 */
export async function baselineAhead(
  store: Store,
  name: string | undefined,
  simulated: boolean,
): Promise<(run: Run) => Promise<Run | undefined>> {
  if (name !== 'latest' && name !== 'previous') {
    const baseline = name === undefined ? undefined : await namedBaseline(store, name, simulated);
    return async () => baseline;
  }
  return (run) =>
    previousRun(store, run).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      warn(error.message);
      return undefined;
    });
}

async function namedBaseline(store: Store, name: string, simulated: boolean): Promise<Run> {
  const baseline = await findRun(store, name);
  if (baseline.simulated === simulated) return baseline;
  throw new InputError(
    `Run ${baseline.id} is ${simulated ? 'real' : 'simulated'} and this one is not. Give a baseline of the same kind.`,
  );
}
