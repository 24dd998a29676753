import type { Prompt } from '../../schemas/plan.ts';
import { InputError } from '../errors.ts';
import { textSource } from '../pipeline/prompt-sources.ts';
import { compilePrompt } from '../prompts/render.ts';
import { quote } from '../text.ts';

/** A whole tag, or else the opening of one that is never closed. */
const TAG = /\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|\{[{%#]/gs;

/**
 * A tag is code, and a rewrite is a model's output. So a rewrite may hold only the tags that its original does, which
 * also keeps it from reading a case's expected answer. Throws an `InputError` that says what is wrong with it.
 */
export function checkRewrite(original: Prompt, source: string): void {
  if (source.trim() === original.source.trim()) throw new InputError('It is the same as the prompt before it.');
  if (original.form === 'text' && textSource(source).form !== 'text')
    throw new InputError('It is a list of messages, and the prompt is plain text.');

  const [before, after] = [compilePrompt(original), compilePrompt({ ...original, source })];
  const allowed = new Set(tagsIn(before.texts));
  const added = tagsIn(after.texts).find((tag) => !allowed.has(tag));
  if (added) throw new InputError(`It adds a tag that the prompt does not have: ${quote(added)}.`);
  const lost = before.variables.find((name) => !after.variables.includes(name));
  if (lost) throw new InputError(`It leaves out the variable ${quote(lost)}.`);
  const exposed = after.variables.find((name) => !before.variables.includes(name));
  if (exposed) throw new InputError(`It reads the variable ${quote(exposed)}, which the prompt does not.`);
}

/** `{{ name }}` is `{{name}}`. */
function tagsIn(texts: string[]): string[] {
  const tags = texts.flatMap((text) => text.match(TAG) ?? []);
  return tags.map((tag) => (tag.length < 4 ? tag : tag.slice(0, 2) + tag.slice(2, -2).trim() + tag.slice(-2)));
}
