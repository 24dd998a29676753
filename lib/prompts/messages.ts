import type { z } from 'zod';
import type { JsonObject } from '../../schemas/json.ts';
import type { Attachment, RequestParams } from '../../schemas/messages.ts';
import type { messagesSchema } from '../../schemas/pipeline.ts';
import type { Case, RenderedPrompt } from '../../schemas/plan.ts';
import { InputError } from '../errors.ts';
import { stringsIn } from './strings.ts';

export type WrittenMessages = z.infer<typeof messagesSchema>;

type Content = WrittenMessages[number]['content'];
type Block = Exclude<Content, string>[number];

/** Stands in a prompt's text for an image or a PDF. Unicode keeps these two code points for a program's own use. */
const MARK = /\uFDD0(\d+)\uFDD1/;

/** The variables as a prompt sees them: each attachment is a mark, which `toPrompt` turns into a content block. */
export function promptVars({ vars, attachments }: Pick<Case, 'vars' | 'attachments'>): JsonObject {
  if (!attachments) return vars;
  return { ...vars, ...Object.fromEntries(Object.keys(attachments).map((name, at) => [name, `\uFDD0${at}\uFDD1`])) };
}

/** Text is one user message. Among messages, those of the system become the request's system prompt. */
export function toPrompt(written: string | WrittenMessages, attachments: Case['attachments']): RenderedPrompt {
  const all: WrittenMessages = typeof written === 'string' ? [{ role: 'user', content: written }] : written;
  const system = all.filter(({ role }) => role === 'system').map(({ content }) => content);
  if (attachments && stringsIn(system).some((text) => MARK.test(text))) {
    throw new InputError('A system prompt cannot hold an image or a PDF. Move that variable to a user message.');
  }
  const messages = all
    .filter(({ role }) => role !== 'system')
    .map(({ role, content }) => ({
      role,
      content: attachments ? attach(content, Object.values(attachments)) : content,
    }));
  const params = system.length === 0 ? {} : { system: system.length === 1 ? system[0] : system.flatMap(blocksOf) };
  // The API owns the shapes of content blocks, so they pass through as written.
  return { messages: messages as RenderedPrompt['messages'], params: params as RequestParams };
}

function blocksOf(content: Content): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

function attach(content: Content, attachments: Attachment[]): string | (Block | Attachment)[] {
  if (!stringsIn(content).some((text) => MARK.test(text))) return content;
  return blocksOf(content).flatMap((block) => {
    const marked = stringsIn(block).find((text) => MARK.test(text));
    if (marked === undefined) return [block];
    const parts = marked.split(MARK).flatMap((piece, at): (Block | Attachment)[] => {
      if (at % 2 === 1) return attachments.slice(Number(piece), Number(piece) + 1);
      return block.type === 'text' && /\S/.test(piece) ? [{ type: 'text', text: piece }] : [];
    });
    const { cache_control } = block;
    return parts.map((part, at) => (cache_control && at === parts.length - 1 ? { ...part, cache_control } : part));
  });
}
