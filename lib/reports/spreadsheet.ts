import { stringify } from 'csv-stringify/sync';
import { asText } from '../json.ts';
import { startsFormula } from '../text.ts';

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers. */
export function csvLines(rows: unknown[][]): string {
  const cell = (value: unknown): string => {
    if (value === null || value === undefined) return '';
    return typeof value === 'string' && startsFormula(value) ? `'${value}` : asText(value);
  };
  return stringify(
    rows.map((row) => row.map(cell)),
    { quoted_match: /[\r;\t]/ },
  );
}

/** For a person to fill in. Without the byte order mark, Excel neither reads nor saves it as UTF-8. */
export function csvSheet(rows: unknown[][]): string {
  return `\ufeff${csvLines(rows)}`;
}
