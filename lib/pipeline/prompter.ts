import { isDeepStrictEqual } from 'node:util';
import type { Json, JsonObject } from '../../schemas/json.ts';
import type { RequestParams } from '../../schemas/messages.ts';
import type { Case, Hook, Model, RenderedPrompt } from '../../schemas/plan.ts';
import { folded } from '../datasets/columns.ts';
import { InputError } from '../errors.ts';
import { asText, isObject, parseJson } from '../json.ts';
import { promptVars, toPrompt, type WrittenMessages } from '../prompts/messages.ts';
import { fillOwnTags } from '../prompts/references.ts';
import { checkMessages, compilePrompt } from '../prompts/render.ts';
import { mapStrings } from '../prompts/strings.ts';
import { render, variablesOf } from '../prompts/template.ts';
import { callHook } from './call-hook.ts';
import type { Draft, DraftCase, DraftPrompt, Loading } from './draft.ts';
import { paramsOf } from './params.ts';
import { at, type Written } from './place.ts';
import { isMessageList } from './prompt-sources.ts';
import { readClaudeConfig } from './promptfoo/claude-config.ts';

type Inputs = Pick<Case, 'vars' | 'attachments'> & Pick<DraftCase, 'prefix' | 'suffix'>;

interface Filled {
  written: string | WrittenMessages;
  params?: RequestParams;
}

/** A prompt, made ready to be rendered for many cases. */
export interface Prompter {
  name: string;
  /** Those that its templates read. */
  variables: string[];
  /** Whether it reads a variable. For a hook, that is whether its source has the name. */
  uses(variable: string): boolean;
  render(inputs: Inputs, models: Model[]): Promise<RenderedPrompt>;
}

export function promptersOf(
  { prompts, system }: Pick<Draft, 'prompts' | 'system'>,
  loading: Loading,
): Promise<Prompter[]> {
  return Promise.all(prompts.map((prompt) => prompterOf(prompt, system, loading)));
}

async function prompterOf(
  prompt: DraftPrompt,
  system: Written<string> | undefined,
  loading: Loading,
): Promise<Prompter> {
  const { hook } = prompt;
  const template = hook ? undefined : await at(prompt.place, () => compilePrompt(prompt));
  const variables = [...(template?.variables ?? []), ...variablesOf(system?.value ?? '')];
  const words = new Set(hook && prompt.source.match(/[\p{L}\p{N}_]+/gu));
  const isInSource = (name: string): boolean =>
    words.has(name) || words.has(folded(name)) || (/\W/.test(name) && prompt.source.includes(name));
  const renderFor = async (inputs: Inputs, model: Model | undefined): Promise<RenderedPrompt> => {
    const vars = promptVars(inputs);
    const filled: Filled = hook
      ? await fillByHook(prompt, hook, vars, model, loading)
      : { written: template?.fill(vars) ?? '' };
    let written = surround(filled.written, inputs);
    if (system && (typeof written === 'string' || !written.some(({ role }) => role === 'system'))) {
      const rest: WrittenMessages = typeof written === 'string' ? [{ role: 'user', content: written }] : written;
      written = [{ role: 'system', content: render(system.value, vars) }, ...rest];
    }
    const { messages, params } = toPrompt(written, inputs.attachments);
    return { messages, params: { ...prompt.params, ...filled.params, ...params } };
  };

  return {
    name: prompt.name,
    variables,
    uses: (name) => variables.includes(name) || (!!hook && isInSource(name)),
    async render(inputs, [first, ...others]): Promise<RenderedPrompt> {
      const shared = await renderFor(inputs, first);
      const own: [label: string, RenderedPrompt][] = [];
      for (const model of hook && prompt.source.includes('provider') ? others : []) {
        const rendered = await renderFor(inputs, model);
        if (!isDeepStrictEqual(rendered, shared)) own.push([model.label, rendered]);
      }
      return own.length > 0 ? { ...shared, byModel: Object.fromEntries(own) } : shared;
    },
  };
}

async function fillByHook(
  prompt: DraftPrompt,
  hook: Hook,
  vars: JsonObject,
  model: Model | undefined,
  loading: Loading,
): Promise<Filled> {
  const provider = model ? { id: model.kind === 'claude' ? model.id : model.label, label: model.label } : null;
  const returned = await callHook(loading.hooks, hook, 'prompt', [{ vars, provider, config: prompt.config ?? {} }]);
  const read = (value: Json): Filled['written'] =>
    mapStrings(readReturned(value, vars), (text) => (prompt.returnsTemplate ? fillOwnTags(text, vars) : text));
  if (!isObject(returned) || returned.prompt === undefined) return { written: read(returned) };
  const { settings, extraParams } = readClaudeConfig({ value: returned.config ?? {}, place: prompt.place }, loading);
  return {
    written: read(returned.prompt),
    params: { ...(await paramsOf(settings, loading)), ...extraParams },
  };
}

function readReturned(value: Json, vars: JsonObject): Filled['written'] {
  if (Array.isArray(value)) return checkMessages(value);
  if (typeof value !== 'string') return asText(value);
  // Functions often return their messages as JSON text. A variable that is handed back as it came is only data.
  const parsed = value.trimStart().startsWith('[') ? parseJson(value) : undefined;
  const isData = (): boolean => Object.values(vars).some((variable) => asText(variable).trim() === value.trim());
  return isMessageList(parsed) && !isData() ? checkMessages(parsed) : value;
}

function surround(written: Filled['written'], { prefix = '', suffix = '' }: Inputs): Filled['written'] {
  if (!prefix && !suffix) return written;
  if (typeof written === 'string') return prefix + written + suffix;
  throw new InputError('A prefix or suffix cannot be put around a list of messages. Write it into one of them.');
}
