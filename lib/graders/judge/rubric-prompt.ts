import { z } from 'zod';
import { InputError } from '../../errors.ts';
import { isFileReference, withoutScheme } from '../../file-reference.ts';
import { isHookFile } from '../../hooks/reference.ts';
import { parseJson } from '../../json.ts';
import type { GraderSetting, Subject } from '../types.ts';
import { parseData } from '../values.ts';
import { type Conversation, GROUND_RULES, inputBlocks, taggedOutput } from './prompt.ts';

const messagesSchema = z.array(z.strictObject({ role: z.enum(['system', 'user', 'assistant']), content: z.string() }));

export const rubricPromptSchema = z.union([z.string(), z.array(z.string()), messagesSchema], {
  error: 'must be text, or a list of {role, content}',
});

type Messages = z.output<typeof messagesSchema>;

/** The user's own judge prompt. The output goes between each message's pieces. */
export type RubricPrompt = { role: Messages[number]['role']; pieces: string[] }[];

const SLOT = /\{\{-?\s*(output|rubric)\s*(?:\|\s*(?:safe|trim|dump)\s*)*-?\}\}/g;
// Noncharacters, which no variable holds. They keep the slots through rendering, so the output never meets a template.
const [OUTPUT, RUBRIC] = ['\ufdd0\ufdd1', '\ufdd0\ufdd2'];

export async function prepareRubricPrompt(
  written: z.output<typeof rubricPromptSchema>,
  rubric: string,
  setting: GraderSetting,
): Promise<RubricPrompt> {
  const messages = await messagesOf(written, setting);
  if (messages.at(-1)?.role === 'assistant') {
    throw new InputError('rubricPrompt ends with an assistant message (a prefill), which a judge refuses. Remove it.');
  }
  return messages.map(({ role, content }) => {
    const text = setting.render(content.replace(SLOT, (_tag, name) => (name === 'output' ? OUTPUT : RUBRIC)));
    if (text.trim() === '') throw new InputError('rubricPrompt has an empty message.');
    return { role, pieces: text.split(OUTPUT).map((piece) => piece.split(RUBRIC).join(rubric)) };
  });
}

async function messagesOf(written: z.output<typeof rubricPromptSchema>, setting: GraderSetting): Promise<Messages> {
  if (Array.isArray(written)) {
    if (written.length === 0) throw new InputError('rubricPrompt has no message.');
    return written.map((item) => (typeof item === 'string' ? { role: 'user', content: item } : item));
  }
  const isFile = isFileReference(written);
  if (isFile && isHookFile(written)) {
    throw new InputError('rubricPrompt cannot be code. Put the prompt in a text, JSON or YAML file.');
  }
  const text = isFile ? await setting.readFile(written) : written;
  const data = isFile && /\.ya?ml$/.test(written) ? parseData(text, withoutScheme(written)) : parseJson(text);
  if (!Array.isArray(data)) return [{ role: 'user', content: text }];
  const { data: messages } = messagesSchema.min(1).safeParse(data);
  if (!messages) throw new InputError('rubricPrompt must be text, or a list of {role, content}.');
  return messages;
}

export function conversationFrom(prompt: RubricPrompt, inputs: string[], subject: Subject): Conversation {
  const output = taggedOutput(subject);
  const system = prompt.filter(({ role }) => role === 'system').map(({ pieces }) => pieces.join(output));
  const messages: Conversation['messages'] = prompt.flatMap(({ role, pieces }) =>
    role === 'system' ? [] : [{ role, content: pieces.join(output) }],
  );
  // The judge must see the output, and the API needs a user message.
  const added = inputBlocks(inputs, subject);
  if (prompt.every(({ pieces }) => pieces.length === 1)) added.push({ type: 'text', text: output });
  if (added.length > 0) messages.push({ role: 'user', content: added });
  if (messages.at(-1)?.role !== 'user') messages.push({ role: 'user', content: 'Give your verdict.' });
  return { system: [GROUND_RULES, ...system].join('\n\n'), messages };
}
