import { createHash } from 'node:crypto';
import type { MessageRequest } from '../../schemas/messages.ts';
import { factsOf } from './models.ts';

/** Low, since a mark on too short a prefix is free while a missing one is not. */
const BYTES_PER_TOKEN = 2.5;

/** For each cache mark in order, a name for the prefix that it ends; undefined where that is too short to be cached. */
export function markedPrefixes(request: MessageRequest): (string | undefined)[] {
  const blocks = blocksOf(request);
  const lastMarked = blocks.findLastIndex(isMarked);
  if (lastMarked < 0) return [];

  const fewestBytes = (factsOf(request.model)?.minCacheTokens ?? 512) * BYTES_PER_TOKEN;
  const prefix = createHash('sha1').update(JSON.stringify([request.model, request.output_config, request.thinking]));
  const names: (string | undefined)[] = [];
  let bytes = 0;
  for (const block of blocks.slice(0, lastMarked + 1)) {
    const text = JSON.stringify(block);
    prefix.update(text);
    bytes += Buffer.byteLength(text);
    if (isMarked(block)) names.push(bytes >= fewestBytes ? prefix.copy().digest('base64') : undefined);
  }
  return names;
}

/** The request with only some of its marks, counted in the order of `markedPrefixes`. */
export function keepMarks(request: MessageRequest, isKept: (mark: number) => boolean): MessageRequest {
  if (!blocksOf(request).some(isMarked)) return request;
  let mark = 0;
  const filter = <T extends string | object[] | undefined>(blocks: T): T => {
    if (!Array.isArray(blocks)) return blocks;
    return blocks.map((block) =>
      isMarked(block) && !isKept(mark++) ? { ...block, cache_control: undefined } : block,
    ) as T;
  };
  return {
    ...request,
    tools: filter(request.tools),
    system: filter(request.system),
    messages: request.messages.map((message) => ({ ...message, content: filter(message.content) }) as typeof message),
  };
}

/** Spells out a top-level mark, which stands for one on the last block. Bedrock takes only the spelled-out form. */
export function withMarkOnLastBlock({ cache_control, ...request }: MessageRequest): MessageRequest {
  const last = request.messages.at(-1);
  if (!cache_control || !last) return request;
  const blocks = typeof last.content === 'string' ? [{ type: 'text', text: last.content }] : last.content;
  const content = blocks.map((block, at) => (at === blocks.length - 1 ? { cache_control, ...block } : block));
  return { ...request, messages: request.messages.with(-1, { ...last, content } as typeof last) };
}

/** In the order in which the API builds a prefix. */
function blocksOf({ tools, system, messages }: MessageRequest): (object | string)[] {
  return [tools ?? [], system ?? [], ...messages.map(({ content }) => content)].flat();
}

function isMarked(block: object | string): boolean {
  return typeof block === 'object' && 'cache_control' in block && Boolean(block.cache_control);
}
