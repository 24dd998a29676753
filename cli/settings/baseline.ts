import { InputError } from '../../lib/errors.ts';
import { findRun } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import type { Run } from '../../schemas/run.ts';

/** The run that `--baseline` names, if it is given. */
export async function findBaseline(
  store: Store,
  prefix: string | undefined,
  simulated: boolean,
): Promise<Run | undefined> {
  const baseline = prefix === undefined ? undefined : await findRun(store, prefix);
  if (!baseline || baseline.simulated === simulated) return baseline;
  throw new InputError(
    `Run ${baseline.id} is ${simulated ? 'real' : 'simulated'} and this one is not. Give a baseline of the same kind.`,
  );
}
