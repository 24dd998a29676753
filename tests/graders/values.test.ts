import { expect, test } from 'vitest';
import { grade } from './support.ts';

const SAME_AS = { type: 'equals', value: '{{x}}' };
const LABELS = { type: 'set-equals', value: '{{x}}' };

/** A grader, the variable `x`, an output that passes, and one that fails. */
test.each([
  [SAME_AS, { a: 1, b: [2] }, '{\n  "b": [2],\n  "a": 1\n}', '{"a": 1}'],
  [SAME_AS, '{"a": 1}', '{"a":1}', '{"a":"1"}'],
  [{ ...SAME_AS, field: 'a' }, 'TRUE', '{"a": true}', '{"a": false}'],
  [{ ...SAME_AS, field: 'a' }, 'False', '{"a": false}', '{"a": "false"}'],
  [{ ...SAME_AS, field: 'a' }, '', '{"a": null}', '{"a": 0}'],
  [LABELS, "['Bug', \"Can't pay\"]", "Can't pay, Bug", 'Bug'],
  [LABELS, 'Bug\nLate delivery', 'Late delivery, Bug', 'Bug'],
  [{ ...LABELS, separator: ';' }, 'Bug; Late, again', 'Late, again;Bug', 'Bug;Late;again'],
  [{ type: 'not-contains-any', value: '{{x}}' }, 'darn\r\nheck', 'Oh dear', 'Oh heck'],
  [{ type: 'contains-all', value: '{{x}}' }, '[1], [2]', 'See [2] and [1]', 'See 1 and 2'],
  [{ type: 'regex', value: '^\\p{Lu}' }, '', 'Élan', 'p{Lu}'],
  [{ type: 'regex', value: '[😀🎉]' }, '', 'Done 🎉', 'Done 😢'],
  [{ type: 'regex', value: '^\\"a\\-b\\" {[😀🎉]{1,2}}' }, '', '"a-b" {🎉}', '"a-b" {😢}'],
  [{ type: 'regex', value: '^[\\w-.\\#]+\\:\\p{L}]$' }, '', 'a-b.#:é]', 'a/b:é]'],
  [{ type: 'regex', value: '^[\\A-\\Z]$' }, '', 'M', 'm'],
  [{ type: 'contains-any', value: '[1]' }, '', 'See [1]', 'See 1'],
  [{ type: 'is-json', value: null, description: 'Any JSON will do' }, '', '{}', '{'],
  [{ type: 'contains-any', value: '{{x}}' }, [1], 'See 1', 'See 2'],
  [SAME_AS, '{"id": 12345678901234567890}', '{"id":12345678901234567890}', '{"id":12345678901234567891}'],
  [{ ...SAME_AS, field: 'id' }, '12345678901234567890', '{"id":12345678901234567890}', '{"id":12345678901234567891}'],
  [{ type: 'equals', value: { n: 1e20 } }, '', '{"n":100000000000000000000}', '{"n":200000000000000000000}'],
  [{ ...SAME_AS, normalizeUnicode: 'NFKC' }, '{"a": "fi"}', '{"a": "ﬁ"}', '{"a": "fl"}'],
  [{ type: 'regex', value: '\\Ayes\\Z', flags: 'm' }, '', 'yes', 'AyesZ'],
  [{ type: 'regex', value: 'C:\\\\A' }, '', 'C:\\A', 'C:\\'],
  [{ type: 'regex', value: '\bcat\b' }, '', 'a cat', 'a catch'],
  [
    { type: 'is-sql', value: { allowedTables: ['pets'], allowedColumns: ['id'] } },
    '',
    'SELECT id FROM pets',
    'SELECT id FROM carpets',
  ],
])('%j with %j passes %j and fails %j', async (grader, x, good, bad) => {
  const statusOf = async (output) => (await grade(output, grader, { vars: { x } })).status;
  expect([await statusOf(good), await statusOf(bad)]).toEqual(['pass', 'fail']);
});
