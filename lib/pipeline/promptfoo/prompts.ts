import { existsSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { z } from 'zod';
import { jsonObjectSchema } from '../../../schemas/pipeline.ts';
import { readDataset } from '../../datasets/read.ts';
import { readText } from '../../datasets/text.ts';
import { InputError } from '../../errors.ts';
import { FILE, isFileReference, withoutFunction, withoutScheme } from '../../file-reference.ts';
import { isHookFile } from '../../hooks/reference.ts';
import { asText, isObject } from '../../json.ts';
import { shorten } from '../../text.ts';
import type { DraftPrompt, Loading } from '../draft.ts';
import { expandGlob, pathOf } from '../files.ts';
import { paramsOf } from '../params.ts';
import { at, below, errorAt, itemsOf, type Written } from '../place.ts';
import { isMessageList, type PromptSource, readPromptSource, textSource } from '../prompt-sources.ts';
import { withoutSecrets } from '../secrets.ts';
import { isClaudeSetting, readClaudeConfig } from './claude-config.ts';
import type { EnvFiller } from './env.ts';
import { readPart } from './keys.ts';
import { numberRepeats } from './names.ts';

const promptSchema = z
  .strictObject({
    id: z.string().optional(),
    raw: z.union([z.string(), z.array(z.unknown())]).optional(),
    label: z.string().optional(),
    display: z.string().optional(),
    config: jsonObjectSchema.optional(),
  })
  .refine(({ id, raw }) => id ?? raw, 'Give it `raw`, its text, or `id`, its file.');

type Named = PromptSource & { name: string };

export async function readPrompts(written: Written, fillEnv: EnvFiller, loading: Loading): Promise<DraftPrompt[]> {
  const prompts: DraftPrompt[] = [];
  for (const item of listPrompts(written)) {
    const { place } = item;
    const { id, raw = id ?? '', display, label = display, config } = readPart(promptSchema, item, {}, loading);
    const sources = await at(place, () => readSources(raw, loading));
    for (const { name, ...read } of sources) {
      const given = label ?? (raw === id ? undefined : id);
      prompts.push({
        ...read,
        source: read.hook ? read.source : await at(place, () => fillEnv(read.source)),
        name: given === undefined ? name : sources.length > 1 ? `${given}: ${name}` : given,
        aliases: [id, raw]
          .filter((alias) => typeof alias === 'string')
          .flatMap((alias) => [alias, withoutScheme(alias)]),
        place,
        nullText: '',
        returnsTemplate: true,
        ...(config &&
          (await at(place, () => readConfig({ value: config, place: below(place, 'config') }, read, loading)))),
      });
    }
  }
  if (prompts.length === 0)
    throw errorAt(written.place(), 'There are no `prompts`. Add one, such as "Answer: {{question}}".');
  const names = numberRepeats(prompts.map(({ name }) => name));
  return prompts.map((prompt, index) => ({ ...prompt, name: names[index] ?? prompt.name }));
}

function listPrompts({ value, place }: Written): Written[] {
  if (isMessageList(value)) return [{ value: { raw: value }, place }];
  if (isObject(value) && !('raw' in value || 'id' in value)) {
    return Object.entries(value).map(([id, label]) => ({ value: { id, label }, place: below(place, id) }));
  }
  return itemsOf(value, place).map((item) => (isObject(item.value) ? item : { ...item, value: { raw: item.value } }));
}

/** A function may take any config. For a template, it can only be settings for the model. */
async function readConfig(
  config: Written<z.infer<typeof jsonObjectSchema>>,
  { hook }: PromptSource,
  loading: Loading,
): Promise<Pick<DraftPrompt, 'config' | 'params'>> {
  const value = hook
    ? Object.fromEntries(Object.entries(config.value).filter(([key]) => isClaudeSetting(key)))
    : config.value;
  const { settings, extraParams } = readClaudeConfig({ ...config, value }, loading);
  const params = { ...(await paramsOf(settings, loading)), ...extraParams };
  return { params, config: hook && withoutSecrets(config.value, loading.warn) };
}

async function readSources(raw: string | unknown[], loading: Loading): Promise<Named[]> {
  if (typeof raw !== 'string') return [{ ...(await readPromptSource(raw, loading)), name: 'messages' }];
  if (/^exec:|^[^\s{]+\.(sh|bash|rb|bat|ps1)$/.test(raw)) {
    throw new InputError(
      'evalpipe runs no program to make a prompt. Use a function: file://prompts.py:fn or file://prompts.js:fn.',
    );
  }
  if (/^(langfuse|portkey|helicone):\/\//.test(raw))
    throw new InputError('evalpipe fetches no prompt. Save it to a file.');
  if (!namesFile(raw, loading.folder))
    return [{ ...textSource(raw), name: shorten(raw.trim().replace(/\s+/g, ' '), 40) }];
  const references = await expandGlob(FILE + withoutScheme(raw), loading.folder);
  return (await Promise.all(references.map((reference) => readFile(reference, loading)))).flat();
}

/** `file://` is optional, but a sentence with a slash in it is still a sentence. */
function namesFile(raw: string, folder: string): boolean {
  if (isFileReference(raw)) return true;
  if (
    /[\n{]/.test(raw) ||
    !/\.(txt|md|j2|jinja2?|njk|jsonl?|ya?ml|csv|py|[cm]?[jt]s|prompt|\*)$/i.test(withoutFunction(raw))
  )
    return false;
  return !/\s/.test(raw) || existsSync(pathOf(withoutFunction(raw), folder));
}

async function readFile(reference: string, loading: Loading): Promise<Named[]> {
  const path = pathOf(reference, loading.folder);
  const ending = extname(path).toLowerCase();
  const name = basename(path);
  if (ending === '.csv') return readTable(path);
  if (ending !== '.txt' && ending !== '.jsonl') {
    const source = await readPromptSource(reference, loading);
    return [{ ...source, name: (isHookFile(reference) && name.split(':')[1]) || name }];
  }
  const parts = (await readText(path)).split(ending === '.txt' ? /^---\r?$/m : '\n').map((part) => part.trim());
  const texts = parts.filter(Boolean);
  if (texts.length === 0) throw new InputError(`${name} is empty. Write a prompt in it.`);
  return texts.map((text, index) => ({ ...textSource(text), name: texts.length > 1 ? `${name}:${index + 1}` : name }));
}

async function readTable(path: string): Promise<Named[]> {
  const prompts: Named[] = [];
  for await (const { fields, origin } of readDataset(path, { expectedColumns: ['prompt', 'label'] })) {
    if (fields.prompt === undefined)
      throw errorAt(origin, 'There is no `prompt` column. Add a header row that names it.');
    const name = asText(fields.label || `${basename(path)}:${prompts.length + 1}`);
    prompts.push({ ...textSource(asText(fields.prompt)), name });
  }
  return prompts;
}
