import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { strFromU8, strToU8, type Unzipped } from 'fflate';
import { format, getFormatFromId, getFormatInfo } from 'numfmt';

// The workbook library gives bare values, where a CSV export has what each cell shows. So before it reads the sheets,
// each cell that shows something else is rewritten as that text.

/** Stands for a formula that was saved with no result. Unicode keeps this code point for a program's own use. */
export const NOT_CALCULATED = '\ufdd0';

const CELL = /<((?:\w+:)?)c(\s[^<>]*[^<>/])>(.*?)<\/\1c>/gs;
const VALUE = /<(?:\w+:)?v(?:\s[^<>]*)?>([^<]+)</;
const FORMULA = /<(?:\w+:)?f[\s/>]/;
const TYPE = /\st="(\w+)"/;
const STYLE = /\ss="(\d+)"/;

export function withCellsAsShown(parts: Unzipped): Unzipped {
  const styles = Object.entries(parts).find(([name]) => /(^|\/)styles\.xml$/i.test(name))?.[1];
  const patterns = styles ? patternsIn(strFromU8(styles)) : [];
  const rewrite = (cell: string, prefix: string, attributes: string, content: string): string => {
    const shown = shownText(attributes, content, patterns);
    if (shown === undefined) return cell;
    return `<${prefix}c${attributes.replace(TYPE, '')} t="str"><${prefix}v>${shown}</${prefix}v></${prefix}c>`;
  };
  const entries = Object.entries(parts).map(([name, part]) => {
    const xml = strFromU8(part);
    return [name, xml.includes('sheetData') ? strToU8(xml.replace(CELL, rewrite)) : part];
  });
  return Object.fromEntries(entries);
}

/** As XML text. Undefined where the bare value will do. */
function shownText(attributes: string, content: string, patterns: (string | undefined)[]): string | undefined {
  const type = TYPE.exec(attributes)?.[1] ?? 'n';
  const value = VALUE.exec(content)?.[1];
  // The library reads `#N/A` as an empty cell, which would drop an expected answer unseen.
  if (type === 'e') return value;
  if (type !== 'n') return undefined;
  if (value === undefined) return FORMULA.test(content) ? NOT_CALCULATED : undefined;
  const pattern = patterns[Number(STYLE.exec(attributes)?.[1] ?? 0)];
  // The spaces around a number only align it in its column.
  return pattern && format(pattern, Number(value)).trim().replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

/** The number format of each cell style, where it is one to apply. */
function patternsIn(stylesXml: string): (string | undefined)[] {
  const itemsOf = (parent: XmlElement | null | undefined): XmlElement[] =>
    parent?.children.filter((child) => child instanceof XmlElement) ?? [];
  const lists = itemsOf(parseXml(stylesXml).root);
  const attributesIn = (list: string): XmlElement['attributes'][] =>
    itemsOf(lists.find(({ name }) => name.endsWith(list))).map(({ attributes }) => attributes);
  const custom = new Map(attributesIn('numFmts').map(({ numFmtId, formatCode }) => [numFmtId, formatCode]));
  return attributesIn('cellXfs').map(({ numFmtId = '0' }) => {
    const pattern = custom.get(numFmtId) ?? getFormatFromId(Number(numFmtId));
    return isToApply(pattern) ? pattern : undefined;
  });
}

/** "General" rounds to the column's width, and a date's look depends on the reader's locale. */
function isToApply(pattern: string): boolean {
  if (!pattern || /^(\[\$-\w+\])?(general|@)$/i.test(pattern)) return false;
  return !['date', 'datetime', 'error'].includes(getFormatInfo(pattern).type);
}
