import { z } from 'zod';
import { asText, parseJson } from '../../json.ts';
import { defineGrader, passIf } from '../define.ts';
import { list, quoteAll, readValue, toList } from '../values.ts';

export const setEquals = defineGrader({
  type: 'set-equals',
  description: 'The output holds exactly these labels, in any order, as text or as a JSON list.',
  keys: {
    value: list,
    separator: z.string().min(1).optional().describe('Between labels in the output. Default: a comma or a line break.'),
    ignore_case: z.boolean().default(false),
  },
  prepare: async ({ value, separator, ignore_case }, setting) => ({
    labels: toList(await readValue(value, setting)),
    separator: separator ?? null,
    ignoresCase: ignore_case,
  }),
  expected: ({ labels }) => labels.join(', '),
  grade({ labels, separator, ignoresCase }, { text }) {
    const fold = (label: string): string => (ignoresCase ? label.trim().toLowerCase() : label.trim());
    const without = (some: string[], others: string[]): string[] => {
      const known = new Set(others.map(fold));
      return some.filter((label) => !known.has(fold(label)));
    };
    const given = labelsIn(text, separator);
    const [missing, extra] = [without(labels, given), without(given, labels)];
    const faults = [
      ...(missing.length > 0 ? [`Missing ${quoteAll(missing)}`] : []),
      ...(extra.length > 0 ? [`Extra ${quoteAll(extra)}`] : []),
    ];
    return passIf(faults.length === 0, faults.join('. ') || `Has exactly ${quoteAll(labels) || 'no label'}`);
  },
});

function labelsIn(text: string, separator: string | null): string[] {
  const json = parseJson(text);
  const labels = Array.isArray(json) ? json.map(asText) : text.split(separator ?? /[,\n]/);
  return labels.map((label) => label.trim().normalize()).filter(Boolean);
}
