import type { RequestParams } from '../../schemas/messages.ts';
import { jsonObjectSchema, type Settings } from '../../schemas/pipeline.ts';
import { SAMPLING_PARAMETERS } from '../claude/request-rules.ts';
import { readText } from '../datasets/text.ts';
import { InputError } from '../errors.ts';
import { isFileReference, isYamlOrJson } from '../file-reference.ts';
import { asList, isObject } from '../json.ts';
import type { Loading } from './draft.ts';
import { dereference, pathOf, readDocument } from './files.ts';
import { validate } from './validate.ts';

/** Settings as the API spells them, with their files read. */
export async function paramsOf(settings: Settings, { folder, warn }: Loading): Promise<RequestParams> {
  const { temperature, top_p, top_k, system, effort, thinking, tools, tool_choice, output_schema, ...rest } = settings;
  if (SAMPLING_PARAMETERS.some((name) => settings[name] !== undefined)) {
    warn('temperature, top_p and top_k are not sent: the API refuses them. Use repeats to see how answers vary.');
  }
  const format = output_schema && { type: 'json_schema', schema: await readSchema(output_schema, folder) };
  const params = {
    ...rest,
    system: system && (await textOf(system, folder)),
    thinking: typeof thinking === 'string' ? { type: thinking } : thinking,
    tools: tools && (await Promise.all(asList(tools).map((tool) => readTools(tool, folder)))).flat(),
    tool_choice: typeof tool_choice === 'string' ? { type: tool_choice } : tool_choice,
    output_config: effort || format ? defined({ effort, format }) : undefined,
  };
  return defined(params) as RequestParams;
}

/** Text, or the text of the file that it names. */
export async function textOf(written: string, folder: string): Promise<string> {
  return isFileReference(written) ? readText(pathOf(written, folder)) : written;
}

export function defined<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}

async function readSchema(value: unknown, folder: string): Promise<unknown> {
  return validate(jsonObjectSchema, await dereference({ value, place: () => 'output_schema' }, folder));
}

async function readTools(written: unknown, folder: string): Promise<unknown[]> {
  if (isFileReference(written) && !isYamlOrJson(written)) {
    throw new InputError(`Tools are read from YAML or JSON, which ${written} is not. Save them in one of those.`);
  }
  const tools = isFileReference(written) ? (await readDocument(pathOf(written, folder))).value : written;
  return asList(tools).map((tool) => {
    if (isObject(tool) && isObject(tool.function)) {
      const { name, description, parameters = { type: 'object' } } = tool.function;
      return defined({ name, description, input_schema: parameters });
    }
    if (isObject(tool) && (tool.type ?? (tool.name && tool.input_schema))) return tool;
    throw new InputError('Each tool needs a `name` and an `input_schema`.');
  });
}
