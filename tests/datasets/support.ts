import { join } from 'node:path';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { readDataset } from '../../lib/datasets/read.ts';
import { folderWith } from '../support/folder.ts';

export const SEEDED = { seed: 20260304, numRuns: 150 };

export function fileWith(name, content) {
  return join(folderWith({ [name]: content }), name);
}

export async function recordsIn(reference, options = {}) {
  const records = [];
  for await (const record of readDataset(reference, options)) records.push(record);
  return records;
}

export async function fieldsIn(reference, options = {}) {
  return (await recordsIn(reference, options)).map((record) => record.fields);
}

/** Reads a file as traffic is read. Places are given from the file's name on. */
export async function readSkipping(file) {
  const problems = [];
  const onBrokenRecord = (problem) => problems.push(problem.replace(/^[^:]*[/\\]/, ''));
  return { fields: await fieldsIn(file, { onBrokenRecord }), problems };
}

const AWKWARD = [
  ...'",;|\t\n\r \'=+-@#:\\[]{}&*!%a0é😀\0\u0085\u2028\ufeff',
  '\r\n',
  '007',
  'null',
  '---',
  ': ',
  'NaN',
];

export const awkwardText = fc.oneof(
  fc.string({ unit: fc.constantFrom(...AWKWARD), maxLength: 8 }),
  fc.string({ unit: 'binary', maxLength: 6 }),
);

export const jsonValue = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    awkwardText,
    fc.constantFrom(null, true, false, 0.5, 1e-7, -3.25),
    fc.integer(),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.oneof(awkwardText, fc.constant('<<')), tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
})).value;

/**
 * The parts of a workbook that hold its cells. A cell is text, a number, a boolean, null, or `{ value, format, formula }`,
 * where a format is a pattern or the id of a built-in one.
 */
export function workbook(sheets) {
  const formats = [0];
  const cell = (value, at) => {
    if (value === null) return '';
    if (typeof value === 'number') return `<c r="${at}"><v>${value}</v></c>`;
    if (typeof value === 'boolean') return `<c r="${at}" t="b"><v>${Number(value)}</v></c>`;
    if (value === '#N/A') return `<c r="${at}" t="e"><v>${value}</v></c>`;
    if (typeof value === 'object') {
      const formula = value.formula ? `<f>${value.formula}</f>` : '';
      return `<c r="${at}" s="${formats.push(value.format ?? 0) - 1}">${formula}<v>${value.value ?? ''}</v></c>`;
    }
    return `<c r="${at}" t="inlineStr"><is><t xml:space="preserve">${value}</t></is></c>`;
  };
  const row = (cells, y) => `<row r="${y + 1}">${cells.map((v, x) => cell(v, 'ABCDEFGH'[x] + (y + 1))).join('')}</row>`;
  const names = Object.keys(sheets);
  const relation = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${relation}"><sheets>${names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="s${i}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="st" Type="${relation}/styles" Target="styles.xml"/>${names.map((_, i) => `<Relationship Id="s${i}" Type="${relation}/worksheet" Target="worksheets/sheet${i}.xml"/>`).join('')}</Relationships>`,
  };
  names.forEach((name, i) => {
    parts[`xl/worksheets/sheet${i}.xml`] =
      `<worksheet><sheetData>${sheets[name].map(row).join('')}</sheetData></worksheet>`;
  });
  const patterns = formats.map((format, i) =>
    typeof format === 'string' ? `<numFmt numFmtId="${164 + i}" formatCode='${format}'/>` : '',
  );
  const styles = formats.map((format, i) => `<xf numFmtId="${typeof format === 'string' ? 164 + i : format}"/>`);
  parts['xl/styles.xml'] =
    `<styleSheet><numFmts>${patterns.join('')}</numFmts><cellXfs>${styles.join('')}</cellXfs></styleSheet>`;
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))));
}
