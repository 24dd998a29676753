import { type Unzipped, unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { InputError, messageOf } from '../../errors.ts';
import { quote, suggest } from '../../text.ts';
import { nameColumns } from '../columns.ts';
import type { Entry, Format, Source } from '../format.ts';
import { MAX_FILE_BYTES, MEGABYTE } from '../limits.ts';
import { entryOf, findHeader, isBlank, knownCount, type Row, SAMPLE_ROWS } from '../table.ts';
import { readBytes, shownPath } from '../text.ts';
import { NOT_CALCULATED, withCellsAsShown } from '../xlsx-cells.ts';

export const format: Format = { isTabular: true, read };

type Sheet = { name: string; rows: Row[] };

async function* read({ file, sheet, expectedColumns }: Source): AsyncGenerator<Entry[]> {
  const sheets = await readSheets(file);
  const headerOf = ({ rows }: Sheet): Row | undefined => findHeader(rows.slice(0, SAMPLE_ROWS), expectedColumns);
  const hasKnownColumn = (each: Sheet): boolean => {
    const header = headerOf(each);
    return header !== undefined && knownCount(header, expectedColumns) > 0;
  };
  const chosen = sheet ? named(sheet, sheets, file) : (sheets.find(hasKnownColumn) ?? sheets.find(headerOf));
  const header = chosen && headerOf(chosen);
  if (!header) return;

  const columns = nameColumns(header.cells, expectedColumns, `${shownPath(file)}:${header.line}`);
  yield chosen.rows.filter((row) => row.line > header.line).map((row) => entryOf(row, columns));
}

/** By name, or else by position from 1. */
function named(wanted: string, sheets: Sheet[], file: string): Sheet {
  const found = sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase()) ?? sheets[Number(wanted) - 1];
  if (found) return found;
  const names = sheets.map(({ name }) => name);
  throw new InputError(`${shownPath(file)} has no sheet ${quote(wanted)}. ${suggest(wanted, names)}`);
}

async function readSheets(file: string): Promise<Sheet[]> {
  const bytes = await readBytes(file);
  try {
    const asShown = zipSync(withCellsAsShown(unpack(bytes)), { level: 0 });
    const sheets = await readWorkbook(Buffer.from(asShown), { trim: false });
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data.map(rowOf).filter((row) => !isBlank(row)),
    }));
  } catch (error) {
    throw new InputError(
      `${shownPath(file)} cannot be read as a workbook (${messageOf(error)}). Save it as .xlsx with no password, or as "CSV UTF-8".`,
    );
  }
}

/** The workbook's XML. Each part's size is checked in the archive's index before it is unpacked. */
function unpack(bytes: Buffer): Unzipped {
  let size = 0;
  return unzipSync(bytes, {
    filter({ name, originalSize }): boolean {
      if (!/\.(xml|rels)$/i.test(name)) return false;
      size += originalSize;
      if (size > MAX_FILE_BYTES) throw new Error(`it unpacks to over ${MAX_FILE_BYTES / MEGABYTE} MB`);
      return true;
    },
  });
}

function rowOf(cells: unknown[], index: number): Row {
  const problem = cells.includes(NOT_CALCULATED)
    ? 'a formula has no saved result. Open the workbook in a spreadsheet program, and save it.'
    : undefined;
  return { line: index + 1, cells: cells.map(textOf), problem };
}

function textOf(cell: unknown): string {
  if (cell instanceof Date) {
    return new Date(Math.round(cell.getTime() / 1000) * 1000).toISOString().replace(/(T00:00:00)?\.000Z$/, '');
  }
  // Excel shows 15 digits, so that 0.1 + 0.2 is 0.3.
  if (typeof cell === 'number' && !Number.isInteger(cell)) return String(Number(cell.toPrecision(15)));
  if (typeof cell === 'boolean') return cell ? 'TRUE' : 'FALSE';
  return String(cell ?? '');
}
