import { isObject } from '../../json.ts';
import { quote } from '../../text.ts';
import { pathOf, readDocument } from '../files.ts';
import { errorAt, type Written } from '../place.ts';

/** Under these keys a `$ref` belongs to a JSON Schema or to data. */
const LITERAL = new Set(['value', 'schema', 'input_schema', 'parameters', 'definitions']);
const MOST_REFS = 100_000;
const DEEPEST = 100;

/** Puts in what each `$ref` points to, in the config or in a file: promptfoo's way to share assertions. */
export async function resolveRefs({ value, place }: Written, folder: string): Promise<Written> {
  let followed = 0;

  const visit = async (part: unknown, root: unknown, path: PropertyKey[], depth: number): Promise<unknown> => {
    if (!isObject(part) || typeof part.$ref !== 'string') {
      if (typeof part !== 'object' || part === null || LITERAL.has(String(path.at(-1)))) return part;
      const entries: [string, unknown][] = [];
      for (const [key, item] of Object.entries(part)) {
        entries.push([key, await visit(item, root, [...path, Array.isArray(part) ? Number(key) : key], depth)]);
      }
      return Array.isArray(part) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
    }
    if (LITERAL.has(String(path.at(-1)))) return part;

    const { $ref, ...beside } = part;
    followed += 1;
    if (depth > DEEPEST || followed > MOST_REFS)
      throw errorAt(place(...path), `${quote($ref)} never ends. Write it out.`);
    const [file, pointer = ''] = $ref.split('#');
    const document = file ? (await readDocument(pathOf(file, folder))).value : root;
    const target = pointer
      .split('/')
      .filter(Boolean)
      .reduce((inner, key) => Object(inner)[key], document);
    if (target === undefined) throw errorAt(place(...path), `${quote($ref)} points to nothing. Check its spelling.`);
    return visit(isObject(target) ? { ...target, ...beside } : target, document, path, depth + 1);
  };

  return { value: await visit(value, value, [], 0), place };
}
