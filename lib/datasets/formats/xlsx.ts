import { strFromU8, strToU8, type Unzipped, unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { InputError, messageOf } from '../../errors.ts';
import { quote, suggest } from '../../text.ts';
import { nameColumns } from '../columns.ts';
import type { Entry, Format, Source } from '../format.ts';
import { MAX_FILE_BYTES, MEGABYTE } from '../limits.ts';
import { entryOf, findHeader, isBlank, knownCount, type Row, SAMPLE_ROWS } from '../table.ts';
import { readBytes, shownPath } from '../text.ts';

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
    const sheets = await readWorkbook(withErrorsAsText(unpack(bytes)) ?? bytes, { trim: false });
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data.map((cells, index) => ({ line: index + 1, cells: cells.map(textOf) })).filter((row) => !isBlank(row)),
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

/** The library reads `#N/A` as an empty cell, which would drop an expected answer unseen. A CSV export keeps it. */
function withErrorsAsText(parts: Unzipped): Buffer | undefined {
  const retyped = Object.entries(parts).flatMap(([name, part]) => {
    const xml = strFromU8(part);
    const mended = xml.replace(/(<(?:\w+:)?c\s[^<>]*?\bt=)"e"/g, '$1"str"');
    return mended === xml ? [] : [[name, strToU8(mended)]];
  });
  if (retyped.length === 0) return undefined;
  return Buffer.from(zipSync({ ...parts, ...Object.fromEntries(retyped) }, { level: 0 }));
}

function textOf(cell: unknown): string {
  if (cell instanceof Date) {
    const toTheSecond = new Date(Math.round(cell.getTime() / 1000) * 1000).toISOString().slice(0, -5);
    // A time with no date is stored as that time on day zero.
    return toTheSecond.replace(/^1899-12-3[01]T|T00:00:00$/, '');
  }
  // Excel shows 15 digits, so that 0.1 + 0.2 is 0.3.
  if (typeof cell === 'number' && !Number.isInteger(cell)) return String(Number(cell.toPrecision(15)));
  if (typeof cell === 'boolean') return cell ? 'TRUE' : 'FALSE';
  return String(cell ?? '');
}
