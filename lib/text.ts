import { distance } from 'fastest-levenshtein';

export function shorten(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A value inside a message: quoted, on one line, and short. */
export function quote(text: string): string {
  return JSON.stringify(shorten(text, 80));
}

/** Such as `12,345`, whatever the machine's locale. */
export function grouped(value: number): string {
  return value.toLocaleString('en-US');
}

export function count(value: number, noun: string): string {
  return `${grouped(value)} ${noun}${value === 1 ? '' : 's'}`;
}

/** The known name that a mistyped one most likely means. */
export function nearest(written: string, known: readonly string[]): string | undefined {
  const gap = (name: string): number => distance(written.toLowerCase(), name.toLowerCase());
  const [best] = known.toSorted((a, b) => gap(a) - gap(b));
  return best !== undefined && gap(best) <= Math.max(2, written.length / 3) ? best : undefined;
}

export function suggest(written: string, known: readonly string[]): string {
  const meant = nearest(written, known);
  if (meant) return `Did you mean "${meant}"?`;
  return known.length > 0 ? `Use one of: ${shorten(known.join(', '), 400)}.` : '';
}

/** Whether a spreadsheet would run a cell that holds this text. */
export function startsFormula(text: string): boolean {
  return /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(text);
}

/** Shows the characters that would steer a terminal, or reorder the text around them, instead of obeying them. */
export function plainText(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(
      /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

export function oneLine(text: string): string {
  return plainText(text).replace(/\s+/g, ' ').trim();
}

/** Such as `a, b and 3 more`. */
export function someOf(names: string[], most: number): string {
  const shown = names.slice(0, most).map((name) => oneLine(shorten(name, 60)));
  return shown.join(', ') + (names.length > most ? ` and ${grouped(names.length - most)} more` : '');
}
