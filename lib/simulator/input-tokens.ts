import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { MessageRequest } from '../../schemas/messages.ts';
import { withMarkOnLastBlock } from '../claude/cache-marks.ts';
import { factsOf } from '../claude/models.ts';
import { CHARACTERS_PER_TOKEN } from './compose.ts';

const TOKENS_OF_AN_ATTACHMENT = 1500;
const TTL_MS = { '5m': 300_000, '1h': 3_600_000 };

export interface InputTokens {
  input: number;
  read: number;
  written: Record<keyof typeof TTL_MS, number>;
  /** Makes what was written readable, as the start of the reply does. */
  commit(): void;
}

interface Block {
  type?: string;
  text?: string;
  cache_control?: { ttl?: keyof typeof TTL_MS } | null;
}

/** Counts a request's input as the API does: read from the prompt cache, written to it, or neither. */
export class InputCounter {
  private readonly entries = new LRUCache<string, true>({ max: 50_000, ttl: TTL_MS['5m'] });

  count(sent: MessageRequest): InputTokens {
    const request = withMarkOnLastBlock(sent);
    const blocks = [request.tools ?? [], request.system ?? [], ...request.messages.map(({ content }) => content)]
      .flat()
      .map((block) => (typeof block === 'string' ? { text: block } : block) as Block);
    const lastMarked = blocks.findLastIndex((block) => block.cache_control);
    const prefix = lastMarked < 0 ? undefined : createHash('sha1');
    prefix?.update(JSON.stringify([request.model, request.output_config, request.thinking, request.tool_choice]));

    const fewest = factsOf(request.model)?.minCacheTokens ?? 1024;
    const marks: { name: string; tokens: number; ttl: keyof typeof TTL_MS }[] = [];
    let tokens = 0;
    for (const [at, { cache_control, ...block }] of blocks.entries()) {
      const text = block.text ?? JSON.stringify(block);
      const isAttachment = block.type === 'image' || block.type === 'document';
      tokens += isAttachment ? TOKENS_OF_AN_ATTACHMENT : Math.ceil(text.length / CHARACTERS_PER_TOKEN);
      if (at <= lastMarked) prefix?.update(text);
      if (prefix && cache_control && tokens >= fewest) {
        marks.push({ name: prefix.copy().digest('base64'), tokens, ttl: cache_control.ttl ?? '5m' });
      }
    }

    const read = marks.findLast(({ name }) => this.entries.has(name))?.tokens ?? 0;
    const last = marks.at(-1) ?? { tokens: 0, ttl: '5m' };
    return {
      input: tokens - last.tokens,
      read,
      written: { '5m': 0, '1h': 0, [last.ttl]: last.tokens - read },
      commit: () => {
        for (const { name, ttl } of marks) this.entries.set(name, true, { ttl: TTL_MS[ttl] });
      },
    };
  }
}
