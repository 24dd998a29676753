import { z } from 'zod';
import type { Json, JsonObject } from '../../../schemas/json.ts';
import { messageOf } from '../../errors.ts';
import { isObject, parseJson } from '../../json.ts';
import { quote } from '../../text.ts';
import { defineGrader, type Mark, passIf } from '../define.ts';
import { GraderError } from '../grader-error.ts';
import type { GraderSetting } from '../types.ts';
import { readData } from '../values.ts';
import { findJson } from './find-json.ts';
import { validatorFor } from './validator.ts';

type Options = { schema: JsonObject | null };

const keys = { value: z.json().optional().describe('A JSON Schema: a map, JSON or YAML text, or a file.') };

async function prepare({ value }: { value?: Json }, setting: GraderSetting): Promise<Options> {
  const schema = await readData(value, setting);
  if (schema === undefined) return { schema: null };
  if (!isObject(schema)) throw new GraderError('The value must be a JSON Schema, which is a map.', ['value']);
  await validatorFor(schema).catch((error: unknown) => {
    throw new GraderError(`The JSON Schema is not valid: ${messageOf(error)}`, ['value']);
  });
  return { schema };
}

async function fitsAny(values: Json[], { schema }: Options, verb: 'Is' | 'Contains'): Promise<Mark> {
  if (!schema) return passIf(true, `${verb} JSON`);
  const problems = values.map(await validatorFor(schema));
  return problems.includes(undefined)
    ? passIf(true, `${verb} JSON that fits the schema`)
    : passIf(false, `The JSON does not fit the schema: ${problems[0]}`);
}

export const isJson = defineGrader({
  type: 'is-json',
  description: 'The whole output is JSON, and fits the schema if one is given.',
  keys,
  prepare,
  expected: ({ schema }) => schema,
  grade(options, { output, text }) {
    const value = typeof output === 'string' ? parseJson(output) : output;
    return value === undefined ? passIf(false, `Is not JSON: ${quote(text)}`) : fitsAny([value], options, 'Is');
  },
});

export const containsJson = defineGrader({
  type: 'contains-json',
  description: 'The output holds a JSON object or list, which fits the schema if one is given.',
  keys,
  prepare,
  expected: ({ schema }) => schema,
  grade(options, { text }) {
    const values = findJson(text);
    if (values.length === 0) return passIf(false, 'Contains no whole JSON object or list');
    const listedObjects = values.filter(Array.isArray).flat().filter(isObject);
    return fitsAny([...values, ...listedObjects], options, 'Contains');
  },
});
