import { randomBytes } from 'node:crypto';
import { truncateSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { MAX_FILE_BYTES, MAX_RECORD_BYTES } from '../../lib/datasets/limits.ts';
import { readText } from '../../lib/datasets/text.ts';
import { Database } from '../../lib/duckdb.ts';
import { folderWith } from '../support/folder.ts';
import { fieldsIn, fileWith, jsonValue, readSkipping, recordsIn, SEEDED, workbook } from './support.ts';

const placesIn = async (reference) => (await recordsIn(reference)).map(({ origin }) => basename(origin));

describe('text', () => {
  test('is read as written, less its byte order mark', async () => {
    expect(await readText(fileWith('a.txt', '\ufeff é\r\n'))).toBe(' é\r\n');
  });

  test('that is missing, undecodable or oversized is refused with the cause', async () => {
    const folder = folderWith({ 'old.txt': Buffer.from('a\né', 'latin1'), 'huge.txt': '' });
    truncateSync(join(folder, 'huge.txt'), MAX_FILE_BYTES + 1);
    await expect(readText(join(folder, 'none.txt'))).rejects.toThrow('none.txt does not exist');
    await expect(readText(folder)).rejects.toThrow('is a folder');
    await expect(readText(join(folder, 'old.txt'))).rejects.toThrow('old.txt:2: the text is not UTF-8');
    await expect(readText(join(folder, 'huge.txt'))).rejects.toThrow('over the limit of 256 MB');
  });
});

describe('files', () => {
  test('a glob reads its files in order of name, under a folder with brackets in its name', async () => {
    const folder = folderWith({ 'x [1]/b.csv': 'q\n2', 'x [1]/a.jsonl': '{"q":1}', 'x [1]/~$c.xlsx': 'lock' });
    const records = await recordsIn(join(folder, 'x [1]/*'));
    expect(records.map(({ fields, file, isTabular }) => [fields, file, isTabular])).toEqual([
      [{ q: 1 }, join(folder, 'x [1]/a.jsonl'), false],
      [{ q: '2' }, join(folder, 'x [1]/b.csv'), true],
    ]);
  });

  test('a name that only looks like a pattern or a sheet is a file', async () => {
    expect(await fieldsIn(fileWith('run#2 [a].CSV', 'q\n1'))).toEqual([{ q: '1' }]);
  });

  test.each([
    ['*.csv', 'No file matches'],
    ['a.csv', 'a.csv does not exist'],
    ['a.parquet', 'a.parquet does not exist'],
    ['a.xls', 'not in a known dataset format'],
    ['bad.xlsx', 'cannot be read as a workbook'],
    ['bad.parquet', 'cannot be read as Parquet'],
  ])('%s is refused, even as traffic', async (name, message) => {
    const folder = folderWith({ 'bad.xlsx': 'q\n1', 'bad.parquet': 'q\n1' });
    await expect(readSkipping(join(folder, name))).rejects.toThrow(message);
  });

  test.each(['csv', 'json', 'jsonl', 'yaml'])('an empty .%s has no records', async (extension) => {
    expect(await fieldsIn(fileWith(`a.${extension}`, '\n'))).toEqual([]);
    expect(await fieldsIn(fileWith(`a.${extension}`, '\ufeff'))).toEqual([]);
  });
});

describe('JSON, JSONL and YAML', () => {
  test.each([
    ['a.json', '[\n  {"q": "],\\""},\n\n  {\n"q": 2}\n]', ['a.json:2', 'a.json:4']],
    ['a.json', '{"tests": [\n{"q": 1},\n{"q": 2}]}', ['a.json:2', 'a.json:3']],
    ['a.jsonl', '\ufeff{"q":1}\r\n\r\n{"q":2}', ['a.jsonl:1', 'a.jsonl:3']],
    ['a.yaml', '# note\n- q: 1\n  a: 1\n- q: 2\n', ['a.yaml:2', 'a.yaml:4']],
    ['a.yml', '# one case\nq: 1\n', ['a.yml:2']],
  ])('each record of %s knows its line', async (name, text, places) => {
    expect(await placesIn(fileWith(name, text))).toEqual(places);
  });

  test.each([
    ['a.jsonl', '{"q":1}\n{"q":\n', 'a.jsonl:2: the record is not valid JSON'],
    ['a.jsonl', '{\n"q":1}', 'one whole record on each line'],
    ['a.json', '[\n{"q":1},\n{q:2}]', 'a.json:3: the record is not valid JSON'],
    ['a.json', '[\n{"q":1},\n{"q":', 'a.json:3: the JSON list is never closed'],
    ['a.json', '[{"q":1}]\n[{"q":2}]', 'the file goes on'],
    ['a.json', '["x"]', 'a.json:1: a record must be an object'],
    ['a.yaml', '- q: 1\n- just text', 'a.yaml:2: a record must be an object'],
  ])('a broken %s names its line: %j', async (name, text, message) => {
    await expect(fieldsIn(fileWith(name, text))).rejects.toThrow(message);
  });

  test('a 64-bit id keeps its digits, and NaN is a missing value', async () => {
    const line = '{"id": 12345678901234567891, "x": NaN, "y": 0.12345678901234568, "q": "a\\": NaN"}';
    expect(await fieldsIn(fileWith('a.jsonl', line))).toEqual([
      { id: '12345678901234567891', x: null, y: 0.12345678901234568, q: 'a": NaN' },
    ]);
  });

  test('a YAML case keeps its numbers as typed, and its settings as numbers', async () => {
    const text = '- { zip: 007, version: 3.10, n: 12, threshold: 0.50, assert: [{ weight: 2.0 }] }';
    expect(await fieldsIn(fileWith('a.yaml', text))).toEqual([
      { zip: '007', version: '3.10', n: 12, threshold: 0.5, assert: [{ weight: 2 }] },
    ]);
  });

  test('in traffic each broken line is reported and skipped, and none can steer the terminal', async () => {
    const deep = `{"q":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    const lines = [
      '{"q":1}',
      '\x1b[2J',
      '{"q":"\xe9"}',
      '3',
      deep,
      'x'.repeat(MAX_RECORD_BYTES + 200_000),
      '{"q":2}',
      '{',
    ];
    const { fields, problems } = await readSkipping(fileWith('log.jsonl', Buffer.from(lines.join('\n'), 'latin1')));
    expect(fields).toEqual([{ q: 1 }, { q: 2 }]);
    expect(problems).toEqual(
      [/:2: .*not valid JSON/, /:3: .*not UTF-8/, /:4: .*an object/, /:5: .*nested/, /:6: .*32 MB/, /:8: /].map(
        (pattern) => expect.stringMatching(pattern),
      ),
    );
    expect(problems.join('')).not.toContain('\x1b');
  });

  test.each([
    ['json', (records) => JSON.stringify(records, null, 1)],
    ['jsonl', (records) => records.map((record) => JSON.stringify(record)).join('\r\n')],
    [
      'yaml',
      (records) =>
        stringify(records, { compat: 'yaml-1.1', defaultStringType: 'QUOTE_DOUBLE', doubleQuotedAsJSON: true }),
    ],
  ])('any records read back from .%s, 4 MB ones too', async (extension, write) => {
    const file = fileWith(`a.${extension}`, '');
    const records = fc.array(fc.record({ q: jsonValue, a: jsonValue }, { noNullPrototype: true }));
    const property = fc.asyncProperty(records, async (written) => {
      writeFileSync(file, write(written));
      expect(await fieldsIn(file)).toEqual(written);
    });
    await fc.assert(property, { ...SEEDED, examples: [[[{ q: 'a "b"\n'.repeat(700_000), a: 1 }]]] });
  });
});

describe('xlsx', () => {
  const book = workbook({
    Notes: [['Read me first']],
    Cases: [
      ['March cases'],
      [],
      [' Q ', 'n', 'ok', 'day'],
      ['007', 0.1 + 0.2, true, { value: 46085, format: 14 }],
      [],
      [' x ', 12],
    ],
  });

  test('the sheet with the expected columns is read, each cell as text', async () => {
    const records = await recordsIn(fileWith('a.xlsx', book), { expectedColumns: ['q'] });
    expect(records.map(({ origin, fields }) => [basename(origin), fields])).toEqual([
      ['a.xlsx:4', { q: '007', n: '0.3', ok: 'TRUE', day: '2026-03-04' }],
      ['a.xlsx:6', { q: ' x ', n: '12', ok: '', day: '' }],
    ]);
  });

  test.each([
    ['007', { value: 7, format: '000' }],
    ['15%', { value: 0.15, format: 9 }],
    ['1.50', { value: 1.5, format: 2 }],
    ['1.50', { value: 1.5, format: 2, formula: '3/2' }],
    ['1,234.50 €', { value: 1234.5, format: '#,##0.00 "€"' }],
    ['(12)', { value: -12, format: 37 }],
    ['3 <R&D>', { value: 3, format: '0 "&lt;R&amp;D&gt;"' }],
    ['9:36', { value: 0.4, format: 20 }],
    ['36:00:00', { value: 1.5, format: 46 }],
    ['2026-03-04T12:00:00', { value: 46085.5, format: 'd/m/yy h:mm' }],
    ['0.123456789012', { value: 0.123456789012, format: 'General' }],
    ['123456789012', { value: 123456789012, format: 49 }],
  ])('a cell shown as %s reads as that', async (shown, cell) => {
    expect(await fieldsIn(fileWith('a.xlsx', workbook({ Cases: [['n'], [cell]] })))).toEqual([{ n: shown }]);
  });

  test('a formula that was never calculated is not taken for an empty cell', async () => {
    const file = fileWith(
      'a.xlsx',
      workbook({
        Cases: [
          ['q', '__expected'],
          ['1+1', { formula: '1+1' }],
        ],
      }),
    );
    await expect(fieldsIn(file)).rejects.toThrow('a.xlsx:2: a formula has no saved result');
  });

  test('a spreadsheet error is not taken for an empty cell', async () => {
    const file = fileWith(
      'a.xlsx',
      workbook({
        Cases: [
          ['q', '__expected'],
          ['é', '#N/A'],
        ],
      }),
    );
    expect(await fieldsIn(file)).toEqual([{ q: 'é', __expected: '#N/A' }]);
  });

  test('a sheet is picked by name or number, and a wrong name gets a suggestion', async () => {
    const file = fileWith('a.xlsx', book);
    expect(await placesIn(`${file}#Cases`)).toEqual(['a.xlsx#Cases:4', 'a.xlsx#Cases:6']);
    expect(await placesIn(`${file}#1`)).toEqual([]);
    await expect(placesIn(`${file}#Case`)).rejects.toThrow('no sheet "Case". Did you mean "Cases"?');
  });

  test('a workbook that would unpack past the limit is refused unopened', async () => {
    const swollen = Buffer.from(zipSync({ 'xl/workbook.xml': randomBytes(300_000) }));
    const sizeInIndex = swollen.lastIndexOf('PK\x01\x02') + 24;
    swollen.writeUInt32LE(MAX_FILE_BYTES + 1, sizeInIndex);
    await expect(fieldsIn(fileWith('a.xlsx', swollen))).rejects.toThrow('it unpacks to over 256 MB');
  });
});

test('Parquet keeps its types, under any file name, for more rows than one chunk holds', async () => {
  const file = fileWith("date=1/it's [a].parquet", '');
  const database = await Database.open();
  const columns = `i AS "ID", 'é' AS "Q ", 9007199254740993 AS big, DATE '2026-03-04' AS day, [{'a': 1.5}] AS list, NULL::TEXT AS none, 0.1::FLOAT AS small, 1.5::DECIMAL(5, 2) AS price`;
  await database.rows(`COPY (SELECT ${columns} FROM range(5000) t(i)) TO $file (FORMAT parquet)`, { file });
  database.close();

  const records = await recordsIn(file, { expectedColumns: ['id', 'q'] });
  expect(records).toHaveLength(5000);
  expect(records[4999].origin).toMatch(/parquet:5000$/);
  expect(records[4999].fields).toEqual({
    id: 4999,
    q: 'é',
    big: '9007199254740993',
    day: '2026-03-04',
    list: [{ a: 1.5 }],
    none: null,
    small: 0.1,
    price: 1.5,
  });
});
