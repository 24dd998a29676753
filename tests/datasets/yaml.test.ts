import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { readYaml } from '../../lib/datasets/yaml.ts';
import { fileWith } from './support.ts';

const read = (text, name = 'p.yaml') => readYaml(fileWith(name, text));

test('a place is the line of the key, or of its nearest parent', async () => {
  const { placeOf } = await read('name: x\ngrade:\n  - type: a\n  - type: b\n    value:\n      1\n');
  const paths = [[], ['grade'], ['grade', 1], ['grade', 1, 'value'], ['grade', 1, 'none', 2], ['grade', 7]];
  expect(paths.map((path) => basename(placeOf(path)))).toEqual([1, 2, 4, 5, 4, 2].map((line) => `p.yaml:${line}`));
});

test('JSON is read too, tabs and all', async () => {
  const { value, placeOf } = await read('{\n\t"a": [1.0, "\\u00e9"],\n\t"b":null\n}', 'p.json');
  expect(value).toEqual({ a: [1, 'é'], b: null });
  expect(placeOf(['b'])).toMatch(/p\.json:3$/);
});

test.each(['\r\n', '\r'])('%j ends a line', async (end) => {
  expect((await read('a: |\n  x\n  y\nb: 1\n'.replaceAll('\n', end))).value).toEqual({ a: 'x\ny\n', b: 1 });
});

test('a key of its own wins over a merged one, and an earlier merge over a later', async () => {
  const { value } = await read('a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}');
  expect(value.c).toEqual({ x: 3, y: 1, z: 2 });
});

test('codes stay as typed, and settings are numbers', async () => {
  const { value } = await read(
    'codes: [007, +4412, 0x1F, 12345678901234567891, 12e345, no, 2026-03-04]\nbar: 0.90\n01: x\ndataset: {cases: [{v: 3.10}]}',
  );
  expect(value).toEqual({
    codes: ['007', '+4412', '0x1F', '12345678901234567891', '12e345', 'no', '2026-03-04'],
    bar: 0.9,
    '01': 'x',
    dataset: { cases: [{ v: '3.10' }] },
  });
});

test('ten thousand cases may share one anchor', async () => {
  const { value, placeOf } = await read(`base: &b {x: 1}\ntests:\n${'  - {<<: *b, q: hi}\n'.repeat(10_000)}`);
  expect(value.tests[9999]).toEqual({ x: 1, q: 'hi' });
  expect(placeOf(['tests', 9999, 'q'])).toMatch(/:10002$/);
});

const chain = (links, link) =>
  ['a0: &a0 x', ...Array.from({ length: links }, (_, i) => `a${i + 1}: &a${i + 1} [${link(`*a${i}`)}]`)].join('\n');

test.each([
  ['a repeated key', 'a: 1\nb: 2\n"a": 3', 'p.yaml:3: the key "a" appears twice'],
  ['an alias bomb', chain(12, (alias) => Array(10).fill(alias)), 'the aliases expand to too much data'],
  ['an alias inside its own anchor', 'a: &a [*a]', 'p.yaml:1: no anchor &a'],
  ['deep nesting', '['.repeat(200) + ']'.repeat(200), 'nested more than 100 levels'],
  ['nesting deeper than the stack', '['.repeat(50_000) + ']'.repeat(50_000), 'nested more than 100 levels'],
  ['block nesting deeper than the stack', `${'- '.repeat(50_000)}x\n- y`, 'nested more than 100 levels'],
  ['deep nesting by aliases', chain(200, String), 'nested more than 100 levels'],
  ['an unquoted template', 'a: 1\nb: {{x}}', 'p.yaml:2: a key must be plain text. Put quotes around'],
  ['an unquoted colon', 'a: Note: this', 'put quotes around text that holds ": "'],
  ['an unquoted "!"', 'a: !important note', 'Put quotes around text that starts with "!"'],
  ['a tab', 'a:\n\tb: 1', 'p.yaml:2: YAML does not allow tabs'],
  ['a no-break space', 'a:\u00a01\nb: 2', 'p.yaml:1: the line holds a no-break space'],
  ['a second document', 'a: 1\n---\nb: 2', 'p.yaml:2: a second YAML document'],
])('%s is refused', async (_, text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
