import { writeFileSync } from 'node:fs';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../lib/errors.ts';
import { awkwardText, fieldsIn, fileWith, readSkipping, recordsIn, SEEDED } from './support.ts';

const read = (text, expectedColumns = []) => fieldsIn(fileWith('cases.csv', text), { expectedColumns });

describe('a CSV as people save it reads like a clean one', () => {
  const clean = [
    { q: '1,5+1', __expected: '2,5' },
    { q: '007', __expected: 'a\nb' },
  ];
  const body = '"1,5+1","2,5"\n007,"a\nb"\n';
  test.each([
    ['a byte order mark', `\ufeff"q",__expected\n${body}`],
    ['CRLF', `q,__expected\n${body}`.replaceAll('\n', '\r\n')],
    ['CRLF and no last line end', `q,__expected\n${body}`.trim().replaceAll('\n', '\r\n')],
    ['CR', 'q,__expected\r"1,5+1","2,5"\r007,"a\nb"\r'],
    ['semicolons', 'q;__expected\n1,5+1;2,5\n007;"a\nb"'],
    ['tabs', 'q\t__expected\n1,5+1\t2,5\n007\t"a\nb"'],
    ['a sep= line', 'sep=^\nq^__expected\n1,5+1^2,5\n007^"a\nb"'],
    ['a space after each comma', 'q, __expected\n"1,5+1", "2,5"\n007, "a\nb"\n'],
    ['empty rows', `\n,\nq,__expected\n\n${body},\n \n`],
    ['a title', `Sums, for review\n\nq,__expected\n${body}`],
    ['a padded title and a date', `Sums,\nExported:,2026-03-04\nq,__expected\n${body}`],
    ['a title that is also a column name', `Q\nq,__expected\n${body}`],
    ['another case and spaces in the header', ` Q , __Expected \n${body}`],
    ['an empty last column', 'q,__expected,\n"1,5+1","2,5",\n007,"a\nb",\n'],
    ['row numbers from pandas', ',q,__expected\n0,"1,5+1","2,5"\n1,007,"a\nb"\n'],
  ])('%s', async (_, text) => {
    expect(await read(text, ['q'])).toEqual(clean);
  });
});

test('a title is passed over even when no column is expected', async () => {
  expect(await read('March export\na;b\n1;2\n')).toEqual([{ a: '1', b: '2' }]);
});

test('a header takes the expected spelling, unless another column has it', async () => {
  const [fields] = await read('First Name,ID,Output,Q,q,Notes\n1,2,3,4,5,6', ['first_name', 'id', 'q']);
  expect(Object.keys(fields)).toEqual(['first_name', 'id', 'Output', 'Q', 'q', 'Notes']);
});

test('a row that happens to hold column names is data', async () => {
  expect(await read('q,kind\nid,output\n', ['q'])).toEqual([{ q: 'id', kind: 'output' }]);
  expect(await read('a,b\nx,output\n')).toEqual([{ a: 'x', b: 'output' }]);
});

test('one column stays one column whatever punctuation it holds', async () => {
  expect(await read('q\na; b\nc; d\n', ['q'])).toEqual([{ q: 'a; b' }, { q: 'c; d' }]);
});

test('cells stay as typed: stray quotes, spaces, apostrophes', async () => {
  expect(await read('a,b\nhi,{"a":"b"}\n"No" he said,  x \n\'=1,5" nail\n')).toEqual([
    { a: 'hi', b: '{"a":"b"}' },
    { a: '"No" he said', b: '  x ' },
    { a: "'=1", b: '5" nail' },
  ]);
});

test('a column named __proto__ is a column', async () => {
  expect(JSON.stringify(await read('__proto__,a\n1,2'))).toBe('[{"__proto__":"1","a":"2"}]');
});

test.each([
  ['too many cells', 'q,a\n"x\r\ny",1\nhi,{"a":1,"b":2}\n', 'cases.csv:4: the row has 3 cells and the header has 2'],
  ['too few cells', 'q,a\n1\n', 'cases.csv:2: the row has 1 cell and the header has 2'],
  ['a header that is short of every row', 'a,b\nx,y,z\nu,v,w\n', 'cases.csv:2: the row has 3 cells'],
  ['unquoted commas in a single column', 'q\nwell, why\nso, how\n', 'cases.csv:2: the row has 2 cells'],
  ['a repeated column', 'q, q\n1,2\n', 'cases.csv:1: two columns are named "q"'],
  ['a value under no name', 'q,,a\n1,2,3\n', 'cases.csv:2: "2" is in column 2, which has no name'],
  ['an unclosed quote', 'q,a\n1,2\n3,"4\n5,6\n', 'cases.csv:3: a quote opens a cell and is not closed'],
  ['Windows-1252', Buffer.from('q\nok\ncafé\n', 'latin1'), 'cases.csv:3: the text is not UTF-8'],
  ['UTF-16', Buffer.from('\ufeffq,a\n1,2\n', 'utf16le'), 'cases.csv:1: the text is not UTF-8'],
  ['UTF-16 with no mark', Buffer.from('q,a\n1,2\n', 'utf16le'), 'the text is not UTF-8'],
])('%s is refused with the place and the cause', async (_, text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('in traffic a broken row costs only itself, even one with an unclosed quote', async () => {
  const text = 'q,output\n1,"cut\n2,ok\n3,"fine, too"\n4\n5,caf\xe9\n6,"cut\n7,ok\n';
  const { fields, problems } = await readSkipping(fileWith('log.csv', Buffer.from(text, 'latin1')));
  expect(fields.map(({ q }) => q)).toEqual(['2', '3', '7']);
  expect(problems.map((problem) => problem.split(':')[1])).toEqual(['2', '5', '6', '7']);
});

test('a 4 MB cell is read whole, and the lines after it keep their numbers', async () => {
  const long = 'a "b", é\n'.repeat(420_000);
  const records = await recordsIn(fileWith('cases.csv', stringify([['q'], [long], ['last']])));
  expect(records[0].fields.q === long).toBe(true);
  expect(records[1].origin).toMatch(/cases\.csv:420003$/);
});

test('no row is changed by where a chunk of the file ends', async () => {
  const rows = Array.from({ length: 40_000 }, (_, i) => ({ q: `é${'😀'.repeat(i % 5)}\n${i}`, a: 'x' }));
  const records = await recordsIn(fileWith('cases.csv', stringify(rows, { header: true }).replaceAll('\n', '\r\n')));
  expect(JSON.stringify(records.map(({ fields }) => fields)) === JSON.stringify(rows)).toBe(true);
  expect(records.at(-1).origin).toMatch(/:80000$/);
});

test('any table reads back in any dialect', async () => {
  const file = fileWith('cases.csv', '');
  const row = fc.record({ q: awkwardText.map((text) => `${text}x`), a: awkwardText }, { noNullPrototype: true });
  const dialect = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    record_delimiter: fc.constantFrom('\n', '\r\n'),
    bom: fc.boolean(),
    quoted: fc.boolean(),
    eof: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(row, { minLength: 1 }), dialect, async (rows, options) => {
    fc.pre(!rows.some(({ q, a }) => `${q} ${a}`.includes('\r\n')));
    writeFileSync(file, stringify(rows, { ...options, header: true, quoted_match: /[\r\n]/ }));
    expect(await fieldsIn(file, { expectedColumns: ['q'] })).toEqual(rows);
  });
  await fc.assert(property, SEEDED);
});

test.each(['csv', 'jsonl', 'json', 'yaml'])('any text as .%s is read or refused, never a crash', async (extension) => {
  const file = fileWith(`cases.${extension}`, '');
  const property = fc.asyncProperty(fc.array(awkwardText), async (pieces) => {
    writeFileSync(file, pieces.join(''));
    const outcome = await fieldsIn(file).catch((error) => error);
    expect(outcome).toBeInstanceOf(outcome instanceof Error ? InputError : Array);
  });
  await fc.assert(property, SEEDED);
});
