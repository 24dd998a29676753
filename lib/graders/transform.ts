import type { Json } from '../../schemas/json.ts';
import type { Hook } from '../../schemas/plan.ts';
import type { Ask } from '../claude/ask.ts';
import type { HookContext, Hooks } from '../hooks/types.ts';

export type Transformed = { output: Json } | { status: 'fail' | 'error'; reason: string };

/** A transform that throws or yields nothing met an output that it did not expect, which is the output's fault. */
export async function applyTransform(
  hook: Hook,
  output: Json,
  context: HookContext,
  { hooks, ask }: { hooks: Hooks; ask: Ask },
): Promise<Transformed> {
  const outcome = await hooks.run({ hook, role: 'transform', args: [output, context], ask });
  if (outcome.status === 'crashed') return { status: 'error', reason: `The transform crashed: ${outcome.message}` };
  if (outcome.status !== 'returned') return { status: 'fail', reason: `The transform threw: ${outcome.message}` };
  const { value } = outcome;
  return value === undefined || value === null
    ? { status: 'fail', reason: 'The transform gave nothing' }
    : { output: value };
}
