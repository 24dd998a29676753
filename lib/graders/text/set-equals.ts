import { z } from 'zod';
import { asText, parseJson } from '../../json.ts';
import { defineGrader, passIf } from '../define.ts';
import { list, quoteAll, readValue, toList } from '../values.ts';

export const setEquals = defineGrader({
  type: 'set-equals',
  description: 'The output holds exactly these labels, in any order, as text or as a JSON list.',
  keys: {
    value: list,
    separator: z.string().min(1).optional().describe('Between labels. Default: a comma or a line break.'),
    ignore_case: z.boolean().default(false),
  },
  async prepare({ value: written, separator, ignore_case }, setting) {
    const value = await readValue(written, setting);
    const isSeparated = separator !== undefined && typeof value === 'string' && value.includes(separator);
    return {
      labels: isSeparated ? labelsIn(value, separator) : toList(value),
      separator: separator ?? null,
      ignoresCase: ignore_case,
    };
  },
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
