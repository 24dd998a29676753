import { nearest } from '../text.ts';
import { baseModelId, KNOWN_MODELS } from './models.ts';

/** The warning for a model that is in no price table. */
export function describeUnknown(id: string, flag = '--models'): string {
  const base = baseModelId(id);
  const family = familyOf(base);
  const successor = family && KNOWN_MODELS.find((known) => known.includes(family));
  const isRetired = /^claude-(?:[1-3]|instant|v[12])|^claude-(?:opus-4(?:-[01])?|sonnet-4(?:-[05])?)$/.test(base);
  const meant = (isRetired ? successor : (nearest(base, KNOWN_MODELS) ?? successor)) ?? KNOWN_MODELS[1];
  return isRetired
    ? `${id} is retired, so the API will refuse it. The nearest current model is ${meant}: try ${flag} ${meant}.`
    : `${id} is not a model that evalpipe knows; the nearest is ${meant}. It is called as written, and has no cost unless \`prices\` gives one.`;
}

export function familyOf(id: string): string | undefined {
  return /opus|sonnet|haiku|fable|mythos/.exec(id)?.[0];
}
