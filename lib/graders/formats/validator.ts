import type { Ajv, ValidateFunction } from 'ajv';
import { LRUCache } from 'lru-cache';
import type { Json, JsonObject } from '../../../schemas/json.ts';

/** Why a value does not fit a schema, if it does not. */
export type Validator = (value: Json) => string | undefined;

const validators = new LRUCache<string, Promise<Validator>>({ max: 1000 });
const compilers = new Map<string, Promise<Ajv>>();

/** Rejects where the schema is not valid. A schema is compiled once, however many cases share it. */
export function validatorFor(schema: JsonObject): Promise<Validator> {
  const key = JSON.stringify(schema);
  const validator = validators.get(key) ?? compile(schema);
  validators.set(key, validator);
  return validator;
}

async function compile({ $schema, ...schema }: JsonObject): Promise<Validator> {
  const draft = String($schema).match(/2019|2020/)?.[0] ?? '07';
  const compiler = compilers.get(draft) ?? loadCompiler(draft);
  compilers.set(draft, compiler);
  const ajv = await compiler;
  const validate = ajv.compile(schema);
  // Ajv would otherwise keep every schema, and each case may bring its own.
  ajv.removeSchema(schema);
  return (value) => (validate(value) ? undefined : firstProblem(validate));
}

async function loadCompiler(draft: string): Promise<Ajv> {
  // Unknown keywords stay errors: a misspelt `required` would let everything pass.
  const options = { strictTypes: false, strictTuples: false, logger: false } as const;
  const { default: formats } = await import('ajv-formats');
  if (draft === '2020') return formats.default(new (await import('ajv/dist/2020.js')).Ajv2020(options));
  if (draft === '2019') return formats.default(new (await import('ajv/dist/2019.js')).Ajv2019(options));
  return formats.default(new (await import('ajv')).Ajv(options));
}

function firstProblem({ errors }: ValidateFunction): string {
  const [error] = errors ?? [];
  const detail = error?.params.additionalProperty ?? error?.params.allowedValues;
  return `${error?.instancePath || 'it'} ${error?.message}${detail ? ` (${JSON.stringify(detail)})` : ''}`;
}
