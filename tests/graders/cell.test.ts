import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCell } from '../../lib/graders/cell.ts';
import { checkGraders } from '../../lib/graders/check.ts';
import { splitList } from '../../lib/graders/list.ts';
import { grade, settingFor, table } from './support.ts';

const seeded = { seed: 20270104, numRuns: 500 };
const awkward = fc.string({ unit: fc.constantFrom(...'ab ,:"\\()[]\né🦀-'), minLength: 1 });

test.each(table<{ cell: string; assert: unknown }>('cells.jsonl'))('reads $cell', ({ cell, assert }) => {
  expect(parseCell(cell) ?? null).toEqual(assert);
});

test('any text is one grader, unless it is blank', () => {
  const start = fc.constantFrom('', 'not-', 'cost:', 'contains-all:', 'file://', 'regex(', 'constructor:');
  fc.assert(
    fc.property(start, fc.oneof(awkward, fc.string({ unit: 'binary' })), (head, rest) => {
      expect(typeof parseCell(head + rest)?.type).toBe((head + rest).trim() === '' ? 'undefined' : 'string');
    }),
    seeded,
  );
});

test('type, negation, threshold and value come back as written', () => {
  const types = fc.constantFrom('equals', 'not-equals', 'regex', 'not-levenshtein', 'python', 'rouge-n');
  const thresholds = fc.option(fc.double({ min: 0, max: 1e6, noNaN: true }), { nil: undefined });
  fc.assert(
    fc.property(types, thresholds, awkward, (type, threshold, value) => {
      const cell = `${type}${threshold === undefined ? '' : `(${threshold})`}:${value}`;
      expect(parseCell(cell)).toEqual({ type, threshold, value: value.trim() });
    }),
    seeded,
  );
});

test('any items survive a list, in either way of quoting and as JSON', () => {
  const doubled = (item: string): string => `"${item.replaceAll('\\', '\\\\').replaceAll('"', '""')}"`;
  const escaped = (item: string): string => `"${item.replace(/["\\]/g, '\\$&')}"`;
  fc.assert(
    fc.property(fc.array(awkward, { minLength: 1 }), (items) => {
      for (const list of [items.map(doubled).join(', '), items.map(escaped).join(','), JSON.stringify(items)]) {
        expect(parseCell(`contains-all:${list}`)?.value).toEqual(items);
      }
    }),
    seeded,
  );
});

test('a list without quotation marks is split at its commas and line breaks', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'ab ,:\\\n') }), (text) => {
      expect(splitList(text)).toEqual(text.split(/[,\n]/).flatMap((item) => item.trim() || []));
    }),
    seeded,
  );
});

test('a templated list is split after it is filled in', async () => {
  const { status } = await grade('bo', parseCell('icontains-any:{{names}}'), { vars: { names: 'Ann,Bo' } });
  expect(status).toBe('pass');
});

test('an unsupported type is refused by name, not compared as text', async () => {
  await expect(checkGraders([parseCell('similar(0.8):hello')], settingFor())).rejects.toThrow(
    '"similar" is not supported',
  );
});
