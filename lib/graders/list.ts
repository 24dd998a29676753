import { asText, parseJson } from '../json.ts';

const ITEM = /\s*(?:"((?:[^"\\]|""|\\[\s\S])*)"[^\S\n]*|([^\s",][^,\n]*)?)(?:[,\n]|$)/y;
const PYTHON_TEXT = /'((?:[^'\\]|\\.)*)'|"(?:[^"\\]|\\.)*"/g;

/** Typed by itself, `[1]` is a citation to look for and not a list of one number. */
export const CITATION = /^\[\d+\]$/;

/** The items of a list in JSON, or as Python prints one and so pandas saves it: `['a', 'b']`. */
function bracketedItems(text: string): string[] | undefined {
  if (!text.trimStart().startsWith('[')) return undefined;
  const requote = (whole: string, inner?: string): string =>
    inner === undefined ? whole : `"${inner.replaceAll("\\'", "'").replaceAll('"', '\\"')}"`;
  const list = parseJson(text.replace(PYTHON_TEXT, requote));
  return Array.isArray(list) ? list.map(asText) : undefined;
}

/**
 * The items of a list in brackets, or of text with commas or line breaks between them. An item in quotation marks keeps
 * its commas and spaces, and writes a quotation mark as `""` or `\"`. Undefined where the marks do not pair up.
 */
export function splitList(text: string): string[] | undefined {
  const bracketed = bracketedItems(text);
  if (bracketed) return bracketed;

  const items: string[] = [];
  ITEM.lastIndex = 0;
  while (ITEM.lastIndex < text.length) {
    const match = ITEM.exec(text);
    if (!match) return undefined;
    const [, quoted, bare] = match;
    const item = quoted?.replace(/["\\](")|\\(\\)/g, '$1$2') ?? bare?.trim();
    if (item) items.push(item);
  }
  return items;
}
