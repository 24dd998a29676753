import { quote } from '../../text.ts';
import { defineGrader, type GraderType, type Mark, passIf } from '../define.ts';
import { GraderError } from '../grader-error.ts';
import { CITATION } from '../list.ts';
import { formOf, list, normalizeUnicode, quoteAll, readTextValue, readValue, scalar, toList } from '../values.ts';

type Needs = 'all' | 'any';

function search(text: string, items: string[], needs: Needs, ignoresCase: boolean): Mark {
  const fold = (words: string): string => (ignoresCase ? words.toLowerCase() : words);
  const within = fold(text);
  const found = items.filter((item) => within.includes(fold(item)));
  const missing = items.filter((item) => !found.includes(item));
  const holds = needs === 'all' ? missing.length === 0 : found.length > 0;
  return passIf(holds, holds ? `Contains ${quoteAll(found)}` : `Does not contain ${quoteAll(missing)}`);
}

function containsOne(ignoresCase: boolean): GraderType {
  return defineGrader({
    type: ignoresCase ? 'icontains' : 'contains',
    description: `The output contains this text${ignoresCase ? ', in any case' : ''}.`,
    keys: { value: scalar, normalizeUnicode },
    prepare: async ({ value, normalizeUnicode }, setting) => ({
      value: await readTextValue(value, setting),
      form: formOf(normalizeUnicode),
    }),
    expected: ({ value }) => value,
    grade: ({ value, form }, { text }) => search(text.normalize(form), [value.normalize(form)], 'all', ignoresCase),
  });
}

function containsMany(needs: Needs, ignoresCase: boolean): GraderType {
  return defineGrader({
    type: `${ignoresCase ? 'i' : ''}contains-${needs}`,
    description: `The output contains ${needs} of these items${ignoresCase ? ', in any case' : ''}.`,
    keys: { value: list },
    async prepare({ value }, setting) {
      const items =
        typeof value === 'string' && CITATION.test(value) ? [value] : toList(await readValue(value, setting));
      if (items.length === 0) throw new GraderError('The list is empty, so this grader checks nothing.', ['value']);
      return { items };
    },
    expected: ({ items }) => items.join(', '),
    grade: ({ items }, { text }) => search(text, items, needs, ignoresCase),
  });
}

export const containsGraders = [false, true].flatMap((ignoresCase) => [
  containsOne(ignoresCase),
  containsMany('all', ignoresCase),
  containsMany('any', ignoresCase),
]);

export const startsWith = defineGrader({
  type: 'starts-with',
  description: 'The output starts with this text.',
  keys: { value: scalar },
  prepare: async ({ value }, setting) => ({ value: await readTextValue(value, setting) }),
  expected: ({ value }) => value,
  grade: ({ value }, { text }) =>
    text.startsWith(value)
      ? passIf(true, `Starts with ${quote(value)}`)
      : passIf(false, `Expected it to start with ${quote(value)}, got ${quote(text)}`),
});
