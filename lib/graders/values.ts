import { z } from 'zod';
import type { Json } from '../../schemas/json.ts';
import { withExactNumbers } from '../datasets/exact-numbers.ts';
import { parseYaml } from '../datasets/yaml.ts';
import { InputError } from '../errors.ts';
import { isFileReference, isYamlOrJson, withoutScheme } from '../file-reference.ts';
import { isHookFile } from '../hooks/reference.ts';
import { asText, isObject, parseJson } from '../json.ts';
import { quote } from '../text.ts';
import { at, GraderError } from './grader-error.ts';
import { splitList } from './list.ts';
import type { GraderSetting } from './types.ts';

export const scalar = z.union([z.string(), z.number(), z.boolean()], { error: 'must be text or a number' });

export const list = z.union([scalar, z.array(scalar)], { error: 'must be a list, or text with commas between items' });

/** promptfoo's option. Canonical forms always compare as equal here, so only NFKC and NFKD change anything. */
export const normalizeUnicode = z
  .union([z.boolean(), z.enum(['NFC', 'NFD', 'NFKC', 'NFKD'])])
  .optional()
  .describe('NFKC also treats ligatures, full-width letters and no-break spaces as their plain forms.');

export type UnicodeForm = 'NFKC' | undefined;

export function formOf(written: z.output<typeof normalizeUnicode>): UnicodeForm {
  return written === 'NFKC' || written === 'NFKD' ? 'NFKC' : undefined;
}

/**
 * A `value` with its templates filled in, or the contents of the file that it names. Only what was written can name a
 * file, and what a variable or a file holds is not rendered again.
 */
export function readValue(written: Json, setting: GraderSetting): Promise<Json> {
  return at('value', () => {
    if (isFileReference(written)) return readValueFile(setting.render(written), setting);
    const render = (item: Json): Json => (typeof item === 'string' ? setting.render(item) : item);
    return Array.isArray(written) ? written.map(render) : render(written);
  });
}

async function readValueFile(reference: string, setting: GraderSetting): Promise<Json> {
  if (isHookFile(reference)) {
    throw new InputError(`${reference} is code. Use it as the value of a javascript or python grader.`);
  }
  const text = await setting.readFile(reference);
  return isYamlOrJson(reference) ? parseData(text, withoutScheme(reference)) : answerIn(text);
}

/** A file's text as an expected answer: its author means neither its last line break nor Windows' line ends. */
export function answerIn(fileText: string): string {
  return fileText.replaceAll('\r\n', '\n').replace(/\n$/, '');
}

/** JSON to compare, in which two long ids do not round to one number. Undefined where the text is not JSON. */
export function parseExactly(text: string): Json | undefined {
  const [data, exact] = [parseJson(text), withExactNumbers(text)];
  return data === undefined || exact === text ? data : parseJson(exact);
}

/** JSON or YAML. `name` is what a message calls it. */
export function parseData(text: string, name: string): Json {
  return parseJson(text) ?? parseYaml(text, name, () => false).value;
}

/** A value that may be written as a map, or as JSON or YAML in text. Undefined where there is none. */
export async function readData(written: Json | undefined, setting: GraderSetting): Promise<Json | undefined> {
  if (written === undefined || written === null || written === '') return undefined;
  const value = await readValue(written, setting);
  return typeof value === 'string' ? at('value', () => parseData(value, 'value')) : value;
}

/** Never empty, since every output contains the empty text. */
export async function readTextValue(written: Json, setting: GraderSetting): Promise<string> {
  const text = asText(await readValue(written, setting)).normalize();
  if (text === '') throw new GraderError('The value is empty, so this grader checks nothing.', ['value']);
  return text;
}

export function toList(value: Json): string[] {
  if (isObject(value)) throw new GraderError('The value must be a list.', ['value']);
  const items = Array.isArray(value) ? value.map(asText) : splitList(asText(value));
  if (!items) throw new GraderError(`The list ${quote(asText(value))} has a misplaced quotation mark.`, ['value']);
  if (items.includes('')) throw new GraderError('The list has an empty item. Remove it.', ['value']);
  return items.map((item) => item.normalize());
}

export function quoteAll(items: string[]): string {
  const shown = items.slice(0, 10).map(quote).join(', ');
  return items.length > 10 ? `${shown} and ${items.length - 10} more` : shown;
}
