import { distance } from 'fastest-levenshtein';

export function shorten(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A value inside a message: quoted, on one line, and short. */
export function quote(text: string): string {
  return JSON.stringify(shorten(text, 80));
}

export function count(value: number, noun: string): string {
  return `${value.toLocaleString('en-US')} ${noun}${value === 1 ? '' : 's'}`;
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
