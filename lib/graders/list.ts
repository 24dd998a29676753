import { asText, parseJson } from '../json.ts';

const ITEM = /\s*(?:"((?:[^"\\]|""|\\[\s\S])*)"\s*|([^\s",][^,]*)?)(?:,|$)/y;

/**
 * The items of a JSON list, or of text with commas between them. An item in quotation marks keeps its commas and
 * spaces, and writes a quotation mark as `""` or `\"`. Undefined where the quotation marks do not pair up.
 */
export function splitList(text: string): string[] | undefined {
  const json = text.trimStart().startsWith('[') ? parseJson(text) : undefined;
  if (Array.isArray(json)) return json.map(asText);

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
