import { InputError } from '../errors.ts';
import { nearest } from '../text.ts';
import { baseModelId, KNOWN_MODELS } from './models.ts';

/** Warns of a model that is in no price table, since it may be new. A bare family name is never one. */
export function checkUnknownModel(id: string, warn: (message: string) => void, flag = '--models'): void {
  const base = baseModelId(id);
  const family = familyOf(base);
  const successor = family && KNOWN_MODELS.find((known) => known.includes(family));
  const isRetired = /^claude-(?:[1-3]|instant|v[12])|^claude-(?:opus-4(?:-[01])?|sonnet-4(?:-[05])?)$/.test(base);
  const meant = (isRetired ? successor : (nearest(base, KNOWN_MODELS) ?? successor)) ?? KNOWN_MODELS[1];
  if (id === family) throw new InputError(`"${id}" is a family of models. Give a whole id, such as ${successor}.`);
  warn(
    isRetired
      ? `${id} is retired, so the API will refuse it. The nearest current model is ${meant}: try ${flag} ${meant}.`
      : `${id} is not a model that evalpipe knows; the nearest is ${meant}. It is called as written, and has no cost unless \`prices\` gives one.`,
  );
}

export function familyOf(id: string): string | undefined {
  return /opus|sonnet|haiku|fable|mythos/.exec(id)?.[0];
}
