import { hash } from 'node:crypto';
import type { Message, MessageRequest } from '../../schemas/messages.ts';
import type { Script } from '../../schemas/simulation.ts';
import { factsOf } from '../claude/models.ts';
import { asList, asText } from '../json.ts';
import { shorten } from '../text.ts';
import type { ScriptedReply, SimulatorOptions } from './options.ts';
import { type Inspiration, sampleOf } from './sample.ts';

export const CHARACTERS_PER_TOKEN = 4;
const THINKING_TOKENS = 40;

export interface Composed extends Pick<Message, 'content' | 'stop_reason'> {
  outputTokens: number;
  thinkingTokens: number;
  usage: ScriptedReply['usage'];
}

/** All the text of a request, which scripts match on. */
export function textOf({ system, messages }: MessageRequest): string {
  const blocks = [system ?? [], ...messages.map(({ content }) => content)].flat();
  return blocks
    .map((block) => (typeof block === 'string' ? block : block.type === 'text' ? block.text : ''))
    .join('\n');
}

/** The reply that the script gives, or else one derived from the request alone. */
export function compose(request: MessageRequest, text: string, options: SimulatorOptions): Composed {
  const given = options.reply?.(request, text) ?? findInScript(options.script ?? [], request.model, text) ?? {};
  const scripted: ScriptedReply = typeof given === 'string' ? { reply: given } : given;
  const blocks =
    scripted.content ?? (scripted.reply === undefined ? derive(request, text) : textBlocks(asText(scripted.reply)));

  const thinks = request.thinking
    ? /adaptive|enabled/.test(request.thinking.type)
    : factsOf(request.model)?.thinksByDefault;
  const thinkingTokens = thinks && !scripted.content ? Math.min(THINKING_TOKENS, request.max_tokens) : 0;
  const thinking = { type: 'thinking', thinking: 'Simulated thinking.', signature: 'simulated' } as const;
  const written = blocks.map((block) => (block.type === 'text' ? block.text : JSON.stringify(block))).join('');
  const room = (request.max_tokens - thinkingTokens) * CHARACTERS_PER_TOKEN;
  const isCut = written.length > room;
  const naturalEnd = blocks.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn';
  return {
    content: [...(thinkingTokens > 0 ? [thinking] : []), ...(isCut ? textBlocks(written.slice(0, room)) : blocks)],
    stop_reason: (scripted.stop_reason as Message['stop_reason']) ?? (isCut ? 'max_tokens' : naturalEnd),
    outputTokens: thinkingTokens + Math.ceil(Math.min(room, written.length) / CHARACTERS_PER_TOKEN),
    thinkingTokens,
    usage: scripted.usage,
  };
}

function findInScript(script: Script, model: string, text: string): ScriptedReply | undefined {
  return script.find(
    (entry) =>
      (entry.model === undefined || asList(entry.model).some((part) => model.includes(part))) &&
      asList(entry.contains).every((part) => text.includes(part)) &&
      !asList(entry.lacks).some((part) => text.includes(part)),
  );
}

function derive(request: MessageRequest, text: string): Message['content'] {
  const source = inspirationFrom(request.model, text);
  const schema = request.output_config?.format?.schema;
  if (schema) return textBlocks(JSON.stringify(sampleOf(schema, source)));

  const [tool] = (request.tools ?? []).filter((offered) => 'input_schema' in offered);
  if (tool && request.tool_choice?.type !== 'none') {
    const input = sampleOf(tool.input_schema, source);
    return [{ type: 'tool_use', id: 'toolu_simulated', name: tool.name, input, caller: { type: 'direct' } }];
  }
  const sentences = Array.from({ length: 2 + Math.floor(source.random() * 4) }, source.sentence);
  return textBlocks([...new Set(sentences)].join(' '));
}

function inspirationFrom(model: string, text: string): Inspiration {
  const seed = hash('sha512', model + text, 'buffer');
  let draws = 0;
  const random = (): number => (seed[draws++ % seed.length] ?? 0) / 256;
  const sentence = (): string => {
    const start = text.lastIndexOf('. ', Math.floor(random() * text.length)) + 1;
    const end = text.indexOf('. ', start) + 1 || text.length;
    return (
      shorten(
        text
          .slice(start, Math.min(end, start + 300))
          .replace(/\s+/g, ' ')
          .trim(),
        200,
      ) || 'Done.'
    );
  };
  return { random, sentence };
}

function textBlocks(text: string): Message['content'] {
  return text === '' ? [] : [{ type: 'text', text, citations: null }];
}
