import { z } from 'zod';
import { isObject } from '../../json.ts';
import type { Loading } from '../draft.ts';
import { errorAt, type Written } from '../place.ts';
import { validate } from '../validate.ts';

export const namesSchema = z.union([z.string().transform((name) => [name]), z.array(z.string())]);

/** The keys that promptfoo has in some part of a config and evalpipe does not. */
export interface OtherKeys {
  /** Those that cannot change a result. */
  passedOver?: string[];
  /** Those that can, each with the way on. */
  refused?: Record<string, string>;
}

/** Reads one part of a config. A key with no value counts as absent, as it does for promptfoo. */
export function readPart<Schema extends z.ZodType>(
  schema: Schema,
  { value, place }: Written,
  { passedOver = [], refused = {} }: OtherKeys,
  { warn }: Pick<Loading, 'warn'>,
): z.output<Schema> {
  if (!isObject(value)) return validate(schema, { value, place });
  const kept = Object.entries(value).filter(([key, given]) => {
    const isRefused = Object.hasOwn(refused, key);
    const isOff = given === false || (Array.isArray(given) && given.length === 0);
    // Keys that start with `x-` or an underscore hold YAML anchors.
    if (given === null || /^(x-|_(?!_expected))/.test(key) || (isRefused && isOff)) return false;
    if (isRefused) throw errorAt(place(key), `evalpipe does not support \`${key}\`. ${refused[key]}`);
    if (passedOver.includes(key)) warn(`\`${key}\` is passed over: evalpipe has no use for it.`);
    return !passedOver.includes(key);
  });
  return validate(schema, { value: Object.fromEntries(kept), place });
}
