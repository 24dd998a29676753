import { usesCluster } from '../../engine/connect.ts';
import { InputError } from '../../lib/errors.ts';
import type { Means } from '../../lib/run/affordability.ts';
import type { Plan } from '../../schemas/plan.ts';
import type { Run, RunSettings } from '../../schemas/run.ts';
import type { RunOptions } from './run-options.ts';

/** What a run that this command starts will have to call models with. */
export function meansOf(
  { prices }: Plan,
  simulated: boolean,
  { budgetUsd, batch }: Pick<RunSettings, 'budgetUsd' | 'batch'>,
): Means {
  return { simulated, prices, budgetUsd, batch, callsFromHere: !usesCluster() };
}

/** Work on a stored run is real or simulated as that run is. `why` says what would be wrong otherwise. */
export function checkSimulate(run: Run, { simulate }: RunOptions, why: string): void {
  if (simulate && !run.simulated) throw new InputError(`Run ${run.id} is a real one, so ${why}. Leave out --simulate.`);
}
