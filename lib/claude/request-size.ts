import type { MessageRequest } from '../../schemas/messages.ts';
import { factsOf } from './models.ts';

const TOKENS_OF_A_LARGE_IMAGE = 5000;

/** Generous, but no bound: nothing limits what the API reads for a server tool, or for a document that is only named. */
export const TOKENS_OF_A_FETCH = 50_000;

/** The API adds instructions of its own for tools and output schemas. */
const ADDED_TOKENS = 1024;

const BYTES_PER_TOKEN = 3.5;

/** A guess, for pacing and estimates. Bills come from `usage`. */
export function likelyInputTokens({ system, messages, tools }: MessageRequest): number {
  const { textBytes, images } = measure([system, messages, tools]);
  return Math.ceil(textBytes / BYTES_PER_TOKEN + (images * TOKENS_OF_A_LARGE_IMAGE) / 3);
}

/** A bound, for budgets: no token is shorter than a byte, and the API refuses more than the model's context holds. */
export function mostInputTokens({ model, system, messages, tools, output_config }: MessageRequest): number {
  const { textBytes, images, fetches } = measure([system, messages, tools, output_config]);
  return Math.min(
    textBytes + images * TOKENS_OF_A_LARGE_IMAGE + fetches * TOKENS_OF_A_FETCH + ADDED_TOKENS,
    factsOf(model)?.contextTokens ?? Infinity,
  );
}

function measure(value: unknown, size = { textBytes: 0, images: 0, fetches: 0 }): typeof size {
  if (typeof value === 'string') size.textBytes += Buffer.byteLength(value);
  else if (typeof value !== 'object' || value === null) return size;
  else if ('type' in value && value.type === 'image') size.images += 1;
  else if ('type' in value && (value.type === 'url' || value.type === 'file')) size.fetches += 1;
  else for (const part of Array.isArray(value) ? value : Object.entries(value)) measure(part, size);
  return size;
}

/** How often tools that run on the API's side may be used in one call. Unless told otherwise, it pauses after ten rounds. */
export function serverToolUses({ tools = [] }: MessageRequest): number {
  return tools
    .filter(({ type }) => /^(?:web_|code_execution|tool_search)/.test(type ?? ''))
    .reduce((uses, tool) => uses + (('max_uses' in tool && tool.max_uses) || 10), 0);
}
