import type { Json } from '../../schemas/json.ts';
import type { Hook } from '../../schemas/plan.ts';
import { InputError } from '../errors.ts';
import { describeHook } from '../hooks/reference.ts';
import type { HookRole, Hooks } from '../hooks/types.ts';

/** Runs a hook as part of loading, when nothing may be paid for: so it gets no way to call the API. */
export async function callHook(hooks: Hooks, hook: Hook, role: HookRole, args: Json[]): Promise<Json> {
  const outcome = await hooks.run({ hook, role, args });
  const name = describeHook(hook);
  if (outcome.status !== 'returned') throw new InputError(`${name} failed: ${outcome.message}`);
  if (outcome.value === undefined || outcome.value === null) {
    throw new InputError(`${name} returned nothing. Make it return its result.`);
  }
  return outcome.value;
}
