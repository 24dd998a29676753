import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appendRecords } from '../../lib/datasets/append.ts';
import { folderWith } from '../support/folder.ts';
import { awkwardText, fieldsIn, fileWith, jsonValue, SEEDED } from './support.ts';

test.each([
  ['a.csv', 'q,a\n"1",2', 'q,a\n"1",2\nx,y\n'],
  ['a.csv', '\ufeffsep=;\r\nMy cases\r\nA; Q \r\n1,5;2\r\n', '\ufeffsep=;\r\nMy cases\r\nA; Q \r\n1,5;2\r\ny;x\r\n'],
  ['a.csv', 'q\n"1\n2"\n\n3\n', 'q,a\n"1\n2",\n\n3,\nx,y\n'],
  ['a.tsv', '', 'q\ta\nx\ty\n'],
  ['a.jsonl', '{"q": 1}\r\n{"q": 2}', '{"q": 1}\r\n{"q": 2}\r\n{"q":"x","a":"y"}\r\n'],
  [
    'a.json',
    '[\n\t{\n\t\t"q": 1.0\n\t}\n]\n',
    '[\n\t{\n\t\t"q": 1.0\n\t},\n\t{\n\t\t"q": "x",\n\t\t"a": "y"\n\t}\n]\n',
  ],
  ['a.json', '{"cases": [{"q": 1}], "v": 1}', '{"cases": [{"q": 1}, {"q":"x","a":"y"}], "v": 1}'],
  ['a.yaml', '# top\r\n- q: 007 # why\r\n', '# top\r\n- q: 007 # why\r\n- q: "x"\r\n  a: "y"\r\n'],
  ['a.yaml', 'cases:\n  - q: 1\nv: 1 # end\n', 'cases:\n  - q: 1\n  - q: "x"\n    a: "y"\nv: 1 # end\n'],
  ['a.yaml', '# none yet\n', '# none yet\n- q: "x"\n  a: "y"\n'],
])('%s keeps its dialect and every character it had: %j', async (name, before, after) => {
  const file = fileWith(name, before);
  await appendRecords(file, [{ q: 'x', a: 'y' }]);
  expect(readFileSync(file, 'utf8')).toBe(after);
});

test('a formula is defused in the file and whole when read, while a typed apostrophe stays', async () => {
  const file = fileWith('a.csv', "q\n'=typed\n");
  await appendRecords(file, [{ q: '=1+1' }, { q: '-5' }]);
  expect(readFileSync(file, 'utf8')).toBe("q,__escaped\n'=typed,\n'=1+1,yes\n-5,\n");
  expect(await fieldsIn(file)).toEqual([{ q: "'=typed" }, { q: '=1+1' }, { q: '-5' }]);
});

test.each([
  ['a.csv', 'q,a\n1,2\n', ','],
  ['a.csv', 'q, a\n1, 2\n', ','],
  ['a.csv', '\ufeffq;a\r\n1;2', ';'],
  ['a.tsv', 'q\ta\n1\t2\n', '\t'],
])('any text appended to %s %j reads back, and no cell is a formula', async (name, before, delimiter) => {
  const file = fileWith(name, before);
  const batch = fc.array(fc.record({ q: awkwardText, a: awkwardText }, { noNullPrototype: true }), { maxLength: 4 });
  const property = fc.asyncProperty(batch, batch, async (first, second) => {
    writeFileSync(file, before);
    await appendRecords(file, first);
    await appendRecords(file, second);
    expect(await fieldsIn(file)).toEqual([{ q: '1', a: '2' }, ...first, ...second]);
    const cells = parse(readFileSync(file), { delimiter, bom: true }).flat();
    expect(cells.filter((cell) => /^[=+\-@\t\r]/.test(cell) && !/^-\d+$/.test(cell))).toEqual([]);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 50 });
});

test.each([
  ['a.jsonl', '{"q":"1\\n"}'],
  ['a.json', '[\r\n  {\r\n    "q": "1\\n"\r\n  }\r\n]'],
  ['a.yaml', '- q: |\n    1\n\n# end'],
  ['a.yaml', 'tests:\n- q: "1\\n"\n...\n'],
  ['a.yaml', '[{ q: "1\\n" }, ] # end'],
])('any records appended to %s %j read back', async (name, before) => {
  const file = fileWith(name, before);
  const record = fc.dictionary(awkwardText, jsonValue, { maxKeys: 3, noNullPrototype: true });
  const property = fc.asyncProperty(fc.array(record, { maxLength: 3 }), record, async (first, second) => {
    writeFileSync(file, before);
    await appendRecords(file, first);
    await appendRecords(file, [second]);
    expect(await fieldsIn(file)).toEqual([{ q: '1\n' }, ...first, second]);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 50 });
});

test.each([
  ['a.xlsx', '', { q: 'x' }, 'Save it as CSV or JSONL'],
  ['a.parquet', '', { q: 'x' }, 'Save it as CSV or JSONL'],
  ['a.yaml', 'q: 1\n', { q: 'x' }, 'holds one record, not a list'],
  ['a.csv', 'q,a\n1\n', { q: 'x' }, 'a.csv:2: the row has 1 cell'],
  ['a.csv', 'q\n1\n', { '=cmd()': 'x' }, 'cannot have a column named "=cmd()"'],
  ['a.csv', 'q\n1\n', { q: 'half \ud83d' }, 'cannot hold the field "q" exactly'],
])('a refused append to %s leaves it as it was, and nothing beside it', async (name, before, record, message) => {
  const file = fileWith(name, before);
  await expect(appendRecords(file, [record])).rejects.toThrow(message);
  expect(readFileSync(file, 'utf8')).toBe(before);
  expect(readdirSync(dirname(file))).toEqual([name]);
});

test('a glob is refused', async () => {
  await expect(appendRecords(join(folderWith(), '*.csv'), [{ q: 'x' }])).rejects.toThrow('Name the one file');
});

test('appends made at the same time all arrive', async () => {
  const file = fileWith('a.json', '[]');
  await Promise.all([1, 2, 3, 4].map((q) => appendRecords(file, [{ q }])));
  expect((await fieldsIn(file)).map(({ q }) => q).sort()).toEqual([1, 2, 3, 4]);
});

test.skipIf(process.platform === 'win32')('a link stays a link, and the file keeps its permissions', async () => {
  const file = fileWith('a.csv', 'q\n1\n');
  const link = join(dirname(file), 'link.csv');
  chmodSync(file, 0o640);
  symlinkSync(file, link);
  await appendRecords(link, [{ q: '2' }]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(file).mode & 0o777).toBe(0o640);
  expect(readFileSync(file, 'utf8')).toBe('q\n1\n2\n');
});
