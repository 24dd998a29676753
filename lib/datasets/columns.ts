import { InputError } from '../errors.ts';
import { quote } from '../text.ts';
import { NOT_UTF8 } from './text.ts';

const RESERVED_PREFIX = /^__(expected|metadata:|config:)/i;

/** `first_name` for the header "First Name". */
export function folded(name: string): string {
  return name
    .normalize()
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, (gap, at) => (at === 0 ? gap : '_'));
}

/** The spelling that the pipeline uses for a header cell, if it uses that column at all. */
export function knownSpelling(cell: string, expected: readonly string[]): string | undefined {
  const name = cell.trim();
  if (expected.includes(name)) return name;
  if (RESERVED_PREFIX.test(name)) return name.replace(RESERVED_PREFIX, (prefix) => prefix.toLowerCase());
  const wanted = folded(name);
  return expected.find((known) => folded(known) === wanted);
}

/** A name for each header cell; a blank cell gives an empty one. */
export function nameColumns(cells: string[], expected: readonly string[], place: string): string[] {
  // UTF-16 with no byte order mark passes for UTF-8, with a NUL beside every letter.
  if (cells.some((cell) => cell.includes('\0'))) throw new InputError(`${place}: ${NOT_UTF8}`);

  const written = new Set(cells.map((cell) => cell.trim()));
  const names = cells.map((cell) => {
    const known = knownSpelling(cell, expected);
    return known === undefined || written.has(known) ? cell.trim() : known;
  });
  const seen = new Set<string>();
  for (const name of names.filter(Boolean)) {
    if (seen.has(name)) throw new InputError(`${place}: two columns are named ${quote(name)}. Rename or remove one.`);
    seen.add(name);
  }
  return names;
}
