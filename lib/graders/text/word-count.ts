import { z } from 'zod';
import { asText } from '../../json.ts';
import { count, quote } from '../../text.ts';
import { defineGrader, passIf } from '../define.ts';
import { GraderError } from '../grader-error.ts';
import type { GraderSetting } from '../types.ts';
import { readValue } from '../values.ts';

type Bounds = { min: number; max: number | null };

const bound = z.union([z.number(), z.string()]);

export const wordCount = defineGrader({
  type: 'word-count',
  description: 'The output has this many words, or between `min` and `max` of them.',
  keys: {
    value: z.union([bound, z.strictObject({ min: bound.optional(), max: bound.optional() })], {
      error: 'must be a number, or a map with min, max or both',
    }),
  },
  async prepare({ value }, setting): Promise<Bounds> {
    const written = typeof value === 'object' ? value : { min: value, max: value };
    const min = (await readBound(written.min, setting)) ?? 0;
    const max = await readBound(written.max, setting);
    if (written.min === undefined && max === null) throw new GraderError('Give min, max or both.', ['value']);
    if (max !== null && min > max) throw new GraderError(`min (${min}) is above max (${max}).`, ['value']);
    return { min, max };
  },
  expected: (bounds) => `${describe(bounds)} words`,
  grade(bounds, { text }) {
    const words = text.match(/\S+/g)?.length ?? 0;
    const fits = words >= bounds.min && words <= (bounds.max ?? words);
    return passIf(fits, `${count(words, 'word')}, ${fits ? 'which is' : 'expected'} ${describe(bounds)}`);
  },
});

async function readBound(written: string | number | undefined, setting: GraderSetting): Promise<number | null> {
  if (written === undefined) return null;
  const text = asText(await readValue(written, setting)).trim();
  if (/^\d+$/.test(text)) return Number(text);
  throw new GraderError(`${quote(text)} is not a whole number of words.`, ['value']);
}

function describe({ min, max }: Bounds): string {
  if (max === null) return `at least ${min}`;
  if (min === max) return `exactly ${min}`;
  return min === 0 ? `at most ${max}` : `${min} to ${max}`;
}
