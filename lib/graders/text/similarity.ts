import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { count, quote } from '../../text.ts';
import { defineGrader, passIf, reaches, rounded } from '../define.ts';
import { readTextValue, scalar } from '../values.ts';

export const levenshtein = defineGrader({
  type: 'levenshtein',
  description: 'The output is at most `threshold` edits from this text.',
  keys: { value: scalar, threshold: z.number().nonnegative().default(5) },
  prepare: async ({ value, threshold }, setting) => ({ value: await readTextValue(value, setting), threshold }),
  expected: ({ value }) => value,
  grade({ value, threshold }, { text }) {
    const edits = distance(text, value);
    return passIf(edits <= threshold, `${count(edits, 'edit')} from ${quote(value)}; the limit is ${threshold}`);
  },
});

export const rougeN = defineGrader({
  type: 'rouge-n',
  description: "The output shares enough of this text's words: ROUGE-1 F1, in any case.",
  keys: { value: scalar, threshold: z.number().min(0).max(1).default(0.75) },
  prepare: async ({ value, threshold }, setting) => ({ value: await readTextValue(value, setting), threshold }),
  expected: ({ value }) => value,
  scale: () => [0, 1],
  grade({ value, threshold }, { text }) {
    const score = overlap(tokensOf(text), tokensOf(value));
    return { ...passIf(reaches(score, threshold), `ROUGE-1 is ${rounded(score)}; the bar is ${threshold}`), score };
  },
});

function tokensOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}\p{M}]+|\S/gu) ?? [];
}

/** F1, where a token of the reference can be matched only once. */
function overlap(output: string[], reference: string[]): number {
  const unmatched = new Map<string, number>();
  for (const token of reference) unmatched.set(token, (unmatched.get(token) ?? 0) + 1);
  let shared = 0;
  for (const token of output) {
    const left = unmatched.get(token) ?? 0;
    if (left === 0) continue;
    unmatched.set(token, left - 1);
    shared += 1;
  }
  return shared === 0 ? 0 : (2 * shared) / (output.length + reference.length);
}
