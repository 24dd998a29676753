import type { Json, JsonObject } from '../../schemas/json.ts';
import { isObject } from '../json.ts';

const SECRET_NAME =
  /(?:api|access|secret|private|auth)[-_]?key(?:[-_]?id)?$|token$|secret$|password$|credentials?$|^authorization$/i;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** A plan is stored with its run and shown to hooks, so whatever a config holds as a key is left out of it. */
export function withoutSecrets(config: JsonObject, warn: (message: string) => void): JsonObject {
  const clean = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(clean);
    return isObject(value) ? withoutSecrets(value, warn) : value;
  };
  const kept = Object.entries(config).filter(([name, value]) => {
    if (typeof value !== 'string' || !isSecretName(name)) return true;
    warn(`\`${name}\` is left out of a config, since runs store no keys. Have the hook read it from the environment.`);
    return false;
  });
  return Object.fromEntries(kept.map(([name, value]) => [name, clean(value)]));
}
