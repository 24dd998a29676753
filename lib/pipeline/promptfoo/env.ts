import type { JsonObject } from '../../../schemas/json.ts';
import { InputError } from '../../errors.ts';
import { asText, isObject } from '../../json.ts';
import { render } from '../../prompts/template.ts';
import { errorAt, type Written } from '../place.ts';
import { isSecretName } from '../secrets.ts';

const ENV_TAG = /\{\{\s*env(?:\.(\w+)|\[["'](\w+)["']\])\s*(\|[^{}]*)?\}\}/g;

/** Keys whose values never reach a plan. */
const UNREAD = new Set(['env', 'headers', 'apiBaseUrl', 'endpoint', 'profile', 'sharing', 'tracing']);

/** Fills in `{{env.X}}`, from the config's own `env` and then the environment. */
export type EnvFiller = (text: string) => string;

export function envFiller(own: unknown): EnvFiller {
  return (text) => fillFrom(isObject(own) ? own : {}, text);
}

function fillFrom(own: JsonObject, text: string): string {
  return text.replace(ENV_TAG, (tag, dotted?: string, quoted?: string, filters?: string) => {
    const name = dotted ?? quoted ?? '';
    if (isSecretName(name) || name.endsWith('_KEY')) {
      throw new InputError(`${name} would be stored with the run. Have a hook read it from the environment.`);
    }
    const value = Object.hasOwn(own, name) ? fillFrom({}, asText(own[name])) : process.env[name];
    if (value !== undefined) return render(tag, { env: { [name]: value } });
    if (filters?.includes('default')) return render(tag, { env: {} });
    throw new InputError(`${name} is not set. Set it in the environment.`);
  });
}

export function withEnv({ value, place }: Written, fill: EnvFiller): Written {
  const visit = (part: unknown, path: PropertyKey[]): unknown => {
    if (Array.isArray(part)) return part.map((item, index) => visit(item, [...path, index]));
    if (isObject(part)) {
      const isUnread = (key: string): boolean => !path.includes('vars') && (UNREAD.has(key) || isSecretName(key));
      const entries = Object.entries(part).map(([key, item]) => [
        key,
        isUnread(key) ? item : visit(item, [...path, key]),
      ]);
      return Object.fromEntries(entries);
    }
    try {
      return typeof part === 'string' ? fill(part) : part;
    } catch (error) {
      throw error instanceof InputError ? errorAt(place(...path), error.message) : error;
    }
  };
  return { value: visit(value, []), place };
}
