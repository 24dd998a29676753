import nunjucks from 'nunjucks';
import { asText, isObject, parseJson } from '../json.ts';
import { quote } from '../text.ts';

// The filters that start with two underscores are not for users: `compileStrictly` and `compilePrompt` put them in.

/** Called with the name of a value that a template needs and lacks. It must throw. */
export type OnMissing = (name: string) => never;

export const ON_MISSING = '__onMissing';

/** Among the variables, what to print for null in place of the word. */
export const NULL_TEXT = '__nullText';

export const environment = new nunjucks.Environment([], { autoescape: false })
  .addFilter('load', JSON.parse)
  .addFilter('__printed', function (this: { lookup(name: string): string | undefined }, value) {
    return asText(printable(value === null ? (this.lookup(NULL_TEXT) ?? null) : value));
  })
  .addFilter('__printable', printable)
  .addFilter('__inJsonText', (text) => JSON.stringify(String(text)).slice(1, -1))
  .addFilter('__holds', holds)
  .addFilter('__looped', looped)
  .addFilter('__keysOfMap', (value) => (isObject(value) ? Object.keys(value) : value))
  .addFilter('__required', function (this: { lookup(name: string): OnMissing }, value, name) {
    return value === undefined || typeof value === 'function' ? this.lookup(ON_MISSING)(name) : value;
  })
  .addFilter('join', (items: Record<string, unknown>[], separator = '', field?: string) =>
    items.map((item) => printable(field ? item[field] : item)).join(separator),
  );

// Null is how JSONL and Parquet leave a value out.
const orDefault = environment.getFilter('default');
for (const name of ['default', 'd'])
  environment.addFilter(name, (value, ...rest) => orDefault(value ?? undefined, ...rest));

for (const name of ['safe', 'string', 'escape', 'e', 'forceescape']) {
  const filter = environment.getFilter(name);
  environment.addFilter(name, (value) =>
    filter(value instanceof nunjucks.runtime.SafeString ? value : printable(value)),
  );
}

/** A list or a map as JSON, where JavaScript would make "[object Object]" of it. */
function printable(value: unknown): unknown {
  if (Number.isNaN(value)) throw new Error('it calculates with something that is not a number');
  if (value instanceof nunjucks.runtime.SafeString) return String(value);
  return typeof value === 'object' && value !== null ? asText(value) : value;
}

/** A cell can only hold text, so FALSE in one is false. So is an empty list, as in Jinja. */
function holds(value: unknown): boolean {
  if (typeof value === 'string') return !/^(false)?$/i.test(value);
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

/** Nunjucks would loop over the characters of a cell. */
function looped(value: unknown): unknown {
  if (typeof value !== 'string' || value === '') return value;
  const data = parseJson(value);
  if (typeof data === 'object') return data;
  throw new Error(`a loop needs a list, and ${quote(value)} is text. Write it as JSON, or loop over NAME.split(",")`);
}
