import { z } from 'zod';
import { quote, suggest } from '../text.ts';
import { defineGrader, passIf, rounded } from './define.ts';
import { GraderError } from './grader-error.ts';
import { readTextValue } from './values.ts';

/** The API's own stop reasons, and promptfoo's names for them. */
const STOP_REASONS = new Map<string, string[]>([
  ['stop', ['end_turn', 'stop_sequence']],
  ['length', ['max_tokens', 'model_context_window_exceeded']],
  ['tool_calls', ['tool_use']],
  ['content_filter', ['refusal']],
  ...[
    ...['end_turn', 'max_tokens', 'stop_sequence', 'tool_use', 'pause_turn', 'refusal'],
    ...['model_context_window_exceeded', 'schema_enforcement_failed'],
  ].map((reason): [string, string[]] => [reason, [reason]]),
]);

export const finishReason = defineGrader({
  type: 'finish-reason',
  description: 'The reply stopped for this reason, such as end_turn or tool_use.',
  keys: { value: z.string() },
  async prepare({ value }, setting) {
    const name = (await readTextValue(value, setting)).toLowerCase();
    const reasons = STOP_REASONS.get(name);
    if (reasons) return { reasons };
    throw new GraderError(`${quote(name)} is not a stop reason. ${suggest(name, [...STOP_REASONS.keys()])}`, ['value']);
  },
  expected: ({ reasons }) => reasons.join(' or '),
  awaitsStop: ({ reasons }, stopReason) => reasons.includes(stopReason),
  grade({ reasons }, { stopReason }) {
    if (stopReason === null) return { status: 'error', reason: 'This output has no stop reason' };
    const holds = reasons.includes(stopReason);
    return passIf(holds, `Stopped with ${stopReason}${holds ? '' : `, expected ${reasons.join(' or ')}`}`);
  },
});

export const cost = defineGrader({
  type: 'cost',
  description: 'Generating the output cost at most `threshold` US dollars, at standard prices.',
  keys: { threshold: z.number().nonnegative() },
  prepare: ({ threshold }) => ({ threshold }),
  expected: ({ threshold }) => `at most $${threshold}`,
  grade: ({ threshold }, { costUsd }) =>
    costUsd === null
      ? { status: 'error', reason: "The cost is unknown. Give the model's price under `prices`" }
      : passIf(costUsd <= threshold * (1 + 1e-9), `Cost $${rounded(costUsd)}; the limit is $${threshold}`),
});

export const latency = defineGrader({
  type: 'latency',
  description: 'The reply took at most `threshold` milliseconds.',
  keys: { threshold: z.number().nonnegative() },
  prepare({ threshold }, { batch }) {
    if (batch) throw new GraderError('A batched reply has no latency. Drop --batch, or this grader.', ['type']);
    return { threshold };
  },
  expected: ({ threshold }) => `at most ${threshold} ms`,
  grade: ({ threshold }, { latencyMs }) =>
    latencyMs === null
      ? { status: 'error', reason: 'This output has no latency' }
      : passIf(latencyMs <= threshold, `Took ${Math.round(latencyMs)} ms; the limit is ${threshold} ms`),
});
