import type { MessageRequest } from '../../schemas/messages.ts';
import { withMarkOnLastBlock } from './cache-marks.ts';
import { BEDROCK_PREFIX, isOnBedrock, needsOldBedrockVersion, OLD_BEDROCK_VERSION } from './models.ts';

export interface Outgoing {
  body: MessageRequest;
  headers: Record<string, string>;
}

/** Betas travel in a header. */
export function splitBetas({ betas = [], ...body }: MessageRequest): Outgoing {
  return { body, headers: betas.length > 0 ? { 'anthropic-beta': betas.join(',') } : {} };
}

/** From text with commas, or from any list of such. */
export function betasIn(written: unknown): string[] {
  return String(written ?? '').match(/[^\s,]+/g) ?? [];
}

/** A request as its endpoint takes it. */
export function outgoing(request: MessageRequest): Outgoing {
  const { body, headers } = splitBetas(request);
  if (!isOnBedrock(body.model)) return { body, headers };
  return {
    body: { ...withMarkOnLastBlock(body), model: body.model.slice(BEDROCK_PREFIX.length) },
    headers: needsOldBedrockVersion(body.model) ? { ...headers, 'anthropic-version': OLD_BEDROCK_VERSION } : headers,
  };
}
