import { parse } from 'yaml';
import { z } from 'zod';
import type { JsonObject } from '../../schemas/json.ts';
import { messagesSchema } from '../../schemas/pipeline.ts';
import type { Case, Prompt, RenderedPrompt } from '../../schemas/plan.ts';
import { InputError, messageOf } from '../errors.ts';
import { parseJson } from '../json.ts';
import { NULL_TEXT } from './environment.ts';
import { promptVars, toPrompt, type WrittenMessages } from './messages.ts';
import { mapStrings, stringsIn } from './strings.ts';
import { isTemplate, render, variablesOf } from './template.ts';

/** A raw block, a tag of any kind, an escape or a quotation mark. */
const JSON_TEMPLATE_PIECE = /\{%-?\s*raw\b.*?endraw\s*-?%\}|\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|\\.|"/gs;
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;

type Source = Pick<Prompt, 'source' | 'form' | 'nullText'>;

export interface PromptTemplate {
  /** The texts that are filled in. */
  texts: string[];
  variables: string[];
  fill(vars: JsonObject): string | WrittenMessages;
}

export function compilePrompt(prompt: Source): PromptTemplate {
  const template = templateOf(prompt);
  const { nullText } = prompt;
  if (nullText === undefined) return template;
  return { ...template, fill: (vars) => template.fill({ [NULL_TEXT]: nullText, ...vars }) };
}

/** The source of a `messages` prompt is a YAML or JSON list, or a template that prints a JSON one. */
function templateOf({ source, form }: Source): PromptTemplate {
  if (form === 'hook') throw new InputError('This prompt is a function, so it has no template to fill in.');
  if (form === 'text' && /^\s*[[{]/.test(source) && parseJson(source)) return jsonTemplate(source);
  if (form === 'text') return { texts: [source], variables: variablesOf(source), fill: (vars) => render(source, vars) };
  if (source.trimStart().startsWith('[') && parseJson(source) === undefined) {
    const template = withQuotedTagsEscaped(source);
    return {
      texts: [source],
      variables: variablesOf(source),
      fill: (vars) => messagesIn(render(template, vars), JSON.parse),
    };
  }
  // Each string is filled by itself, so that no quote in a variable can end its message.
  const messages = messagesIn(source, parse);
  return {
    texts: stringsIn(messages),
    variables: stringsIn(messages).flatMap(variablesOf),
    fill: (vars) => mapStrings(messages, (text) => render(text, vars)),
  };
}

/** A text that is JSON stays JSON, in its own layout, whatever its variables hold. */
function jsonTemplate(source: string): PromptTemplate {
  const texts = (source.match(JSON_STRING) ?? []).map((quoted): string => JSON.parse(quoted));
  return {
    texts,
    variables: texts.flatMap(variablesOf),
    fill: (vars) =>
      source.replace(JSON_STRING, (quoted) =>
        isTemplate(quoted) ? JSON.stringify(render(JSON.parse(quoted), vars)) : quoted,
      ),
  };
}

/** In a template that prints JSON, a variable between quotation marks must not end them, nor its `\n` become a line. */
function withQuotedTagsEscaped(source: string): string {
  let isQuoted = false;
  return source.replace(JSON_TEMPLATE_PIECE, (piece) => {
    if (piece === '"') isQuoted = !isQuoted;
    if (!isQuoted || !piece.startsWith('{{')) return piece;
    const [before, after] = [piece.startsWith('{{-') ? '-' : '', piece.endsWith('-}}') ? '-' : ''];
    return `{%${before} filter __inJsonText %}${piece}{% endfilter ${after}%}`;
  });
}

/**
 * Renders a new source for a stored case. It keeps the system prompt and settings of the case's prompt named `like`,
 * unless it has a system message of its own. Throws an `InputError` for a faulty template or a missing variable.
 */
export function renderForCase(prompt: Source, item: Case, like?: string): RenderedPrompt {
  const { messages, params } = toPrompt(compilePrompt(prompt).fill(promptVars(item)), item.attachments);
  return { messages, params: { ...(like !== undefined && item.prompts[like]?.params), ...params } };
}

export function checkMessages(value: unknown): WrittenMessages {
  const { data, error } = messagesSchema.safeParse(value);
  if (data) return data;
  const [issue] = error.issues;
  const fault = `${issue?.message} at ${z.core.toDotPath(['messages', ...(issue?.path ?? [])])}`;
  throw new InputError(`Messages are a list of {role, content}, with the roles system, user and assistant. ${fault}.`);
}

function messagesIn(text: string, read: (text: string) => unknown): WrittenMessages {
  let value: unknown;
  try {
    value = read(text);
  } catch (error) {
    throw new InputError(
      `This is no list of messages: ${messageOf(error)}. In JSON, write a variable as {{ name | dump }}.`,
    );
  }
  return checkMessages(value);
}
