import { resolve } from 'node:path';
import { stringify } from 'yaml';
import { readText } from '../datasets/text.ts';
import { FILE, isFileReference, isYamlOrJson, withoutFunction, withoutScheme } from '../file-reference.ts';
import { isHookFile } from '../hooks/reference.ts';
import { isObject, parseJson } from '../json.ts';
import type { DraftPrompt, Loading } from './draft.ts';
import { loadHook, pathOf } from './files.ts';

export type PromptSource = Pick<DraftPrompt, 'source' | 'form' | 'hook'>;

/** Text, a list of messages, or the file that holds one of these or a function. */
export async function readPromptSource(written: string | unknown[], loading: Loading): Promise<PromptSource> {
  if (typeof written !== 'string') return { form: 'messages', source: stringify(written, { lineWidth: 0 }) };
  if (!isFileReference(written)) return textSource(written);
  if (isHookFile(written)) {
    const source = await readText(resolve(loading.folder, withoutFunction(written)));
    return { form: 'hook', source, hook: await loadHook(loading, FILE + withoutScheme(written), 'prompt') };
  }
  const source = await readText(pathOf(written, loading.folder));
  const holdsMessages = isYamlOrJson(written) && /\brole["']?\s*:/.test(source);
  return holdsMessages ? { form: 'messages', source } : textSource(source);
}

/** Text that is itself a JSON list of messages is that list. Only the template decides this, never a variable. */
export function textSource(source: string): PromptSource {
  const isMessages = isMessageList(parseJson(source)) || /^\s*\[\s*(?:\{%.*?%\}\s*)*\{\s*"role"\s*:/.test(source);
  return { form: isMessages ? 'messages' : 'text', source };
}

export function isMessageList(value: unknown): boolean {
  return Array.isArray(value) && value.length > 0 && value.every((item) => isObject(item) && 'role' in item);
}
