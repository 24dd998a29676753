import { extname } from 'node:path';
import { isMap, isSeq, stringify } from 'yaml';
import type { Json, JsonObject } from '../../../schemas/json.ts';
import { InputError } from '../../errors.ts';
import { asList, isObject } from '../../json.ts';
import type { Entry, Format, Source } from '../format.ts';
import { insertIntoList } from '../json-list.ts';
import { recordOf } from '../json-record.ts';
import { MAX_YAML_BYTES } from '../limits.ts';
import { lineEndOf, withLastLineEnded } from '../line-ends.ts';
import { readText, shownPath, splitLines } from '../text.ts';
import { parseYaml } from '../yaml.ts';
import type { Path } from '../yaml-value.ts';

export const format: Format = { isTabular: false, read, append };

const LIST_KEYS = ['cases', 'tests'];

/** The key that holds the records, in a file that is not a bare list. */
function listKeyOf(value: Json): string | undefined {
  if (!isObject(value)) return undefined;
  return LIST_KEYS.find((key) => {
    const list = value[key];
    return Array.isArray(list) && list.every(isObject);
  });
}

function isCaseField(path: Path): boolean {
  const inList = LIST_KEYS.includes(String(path[0])) ? path.slice(1) : path;
  return inList.length === 2 && typeof inList[0] === 'number' && inList[1] !== 'threshold';
}

async function* read({ file }: Source): AsyncGenerator<Entry[]> {
  const isJson = extname(file).toLowerCase() === '.json';
  const text = await readText(file, MAX_YAML_BYTES);
  const { value, lineOf } = parseYaml(text, file, (path) => !isJson && isCaseField(path));
  const key = listKeyOf(value);
  const records = asList(key && isObject(value) ? value[key] : value);
  yield records.flatMap((record, index) =>
    record === null ? [] : recordOf(record, lineOf(key ? [key, index] : [index])),
  );
}

export function append(text: string, records: JsonObject[], file: string): string {
  const { value, root } = parseYaml(text, file, isCaseField);
  if (value === null) return withLastLineEnded(text) + blockItems(records, '', lineEndOf(text));

  const list = isMap(root) ? root.get(listKeyOf(value), true) : root;
  if (!isSeq(list) || !list.range) {
    throw new InputError(`${shownPath(file)} holds one record, not a list. Make it a list, so that more can be added.`);
  }
  const [start, end] = list.range;
  if (list.flow) {
    const last = (list.items.at(-1) as { range: number[] } | undefined)?.range;
    return insertIntoList(text, last?.[1] ?? start + 1, records, last?.[0]);
  }
  const indent = ' '.repeat(start - (text.lastIndexOf('\n', start) + 1));
  return withLastLineEnded(text.slice(0, end)) + blockItems(records, indent, lineEndOf(text)) + text.slice(end);
}

function blockItems(records: JsonObject[], indent: string, lineEnd: string): string {
  // Quoted, with JSON's escapes: the one YAML style in which any text reads back the same, whatever follows it.
  const yaml = stringify(records, {
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType: 'PLAIN',
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
    compat: 'yaml-1.1',
    blockQuote: false,
    lineWidth: 0,
  });
  return splitLines(yaml)
    .map((line) => indent + line.replace('\n', lineEnd))
    .join('');
}
