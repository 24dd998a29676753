import type { Json, JsonObject } from '../../../schemas/json.ts';
import type { Message } from '../../../schemas/messages.ts';
import type { Ask } from '../../claude/ask.ts';
import { describeFailure } from '../../claude/failures.ts';
import { structuredOutputOf } from '../../claude/reply.ts';
import { isObject, parseJson } from '../../json.ts';
import { shorten } from '../../text.ts';
import type { Scale } from '../define.ts';
import { type Judge, settingsOf } from './model.ts';
import type { Conversation } from './prompt.ts';

/** The part of JSON Schema that verdicts use. */
export type Shape = { description?: string } & (
  | { type: 'string' | 'boolean' }
  | { type: 'integer'; enum: number[] }
  | { type: 'object'; properties: Record<string, Shape>; required: string[]; additionalProperties: false }
);

export type Reading =
  | { status: 'decided'; fields: JsonObject; explanation: string }
  /** `unreadable` is worth another try at once. `withheld` is the judge's real answer, for now. */
  | { status: 'unreadable' | 'withheld' | 'failed'; reason: string };

export function objectOf(properties: Record<string, Shape>): Shape {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

/** An enum, because the API takes no bounds. */
export function markOn([min, max]: Scale): Shape {
  const marks = Array.from({ length: max - min + 1 }, (_, step) => min + step);
  return { type: 'integer', enum: marks, description: `From ${min} (worst) to ${max} (best).` };
}

/** Asks for an explanation and then for `decision`. Fields are written in order, so the decision can rest on it. */
export async function consult(
  judge: Judge,
  conversation: Conversation,
  decision: Record<string, Shape>,
  ask: Ask,
): Promise<Reading> {
  const schema = objectOf({
    ...(judge.weighs && {
      strengths: { type: 'string', description: 'Up to three things that the output does well.' },
      weaknesses: { type: 'string', description: 'Up to three things that it does badly.' },
    }),
    explanation: { type: 'string', description: 'A few sentences on how the output meets the standard or misses it.' },
    cannot_tell: { type: 'boolean', description: 'True only if what you were shown is not enough to decide.' },
    ...decision,
  });
  const settings = settingsOf(judge);
  const output_config = { ...settings.output_config, format: { type: 'json_schema', schema } } as const;
  const answer = await ask({
    request: { ...settings, ...conversation, output_config },
    region: judge.region ?? undefined,
    isUsable: (message) => read(message, schema).status !== 'unreadable',
    isWorthKeeping: (message) => read(message, schema).status !== 'withheld',
  });
  if ('message' in answer) return read(answer.message, schema);
  return { status: 'failed', reason: `The judge's call failed: ${describeFailure(answer.failure)}` };
}

function read(message: Message, schema: Shape): Reading {
  const { stop_reason: stopReason } = message;
  if (stopReason === 'refusal') return { status: 'withheld', reason: 'The judge refused to grade this output' };
  if (stopReason !== 'end_turn') return { status: 'unreadable', reason: `The judge was cut off (${stopReason})` };

  const text = structuredOutputOf(message);
  const fields = parseJson(text);
  if (isObject(fields) && fields.cannot_tell === true) {
    return { status: 'withheld', reason: `The judge cannot tell: ${explanationIn(fields)}` };
  }
  if (!isObject(fields) || !fits(fields, schema)) {
    return { status: 'unreadable', reason: `The judge's reply is not a verdict: ${shorten(text, 2000)}` };
  }
  return { status: 'decided', fields, explanation: explanationIn(fields) };
}

/** The API does not guarantee that a reply fits its schema. */
function fits(value: Json | undefined, shape: Shape): boolean {
  if (shape.type === 'integer') return typeof value === 'number' && shape.enum.includes(value);
  if (shape.type !== 'object') return typeof value === shape.type;
  return isObject(value) && Object.entries(shape.properties).every(([key, part]) => fits(value[key], part));
}

function explanationIn({ explanation, strengths, weaknesses }: JsonObject): string {
  const lines = [explanation, strengths && `Strengths: ${strengths}`, weaknesses && `Weaknesses: ${weaknesses}`];
  return lines.filter(Boolean).join('\n');
}
