import { z } from 'zod';
import type { Json } from '../../schemas/json.ts';
import type { HookOutcome } from '../hooks/types.ts';

/** The form that promptfoo's providers return. Any other value is itself the output. */
const envelopeSchema = z
  .object({ output: z.json().optional(), error: z.json().optional(), cost: z.number().nonnegative().nullish() })
  .refine(({ output, error }) => output !== undefined || Boolean(error));

/** What the user's own application answered. If it throws, that is a failed call and not a wrong answer. */
export function readApplicationReply(outcome: HookOutcome): {
  output: Json;
  error: string | null;
  costUsd: number | null;
} {
  if (outcome.status !== 'returned') return { output: null, error: outcome.message, costUsd: null };
  const { data } = envelopeSchema.safeParse(outcome.value);
  const output = (data ? data.output : outcome.value) ?? null;
  const costUsd = data?.cost ?? null;
  if (data?.error)
    return { output: null, error: typeof data.error === 'string' ? data.error : JSON.stringify(data.error), costUsd };
  return { output, error: output === null ? 'The application returned nothing.' : null, costUsd };
}
