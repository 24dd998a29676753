import { LRUCache } from 'lru-cache';
import type { JsonObject } from '../../schemas/json.ts';
import { InputError, messageOf } from '../errors.ts';
import { quote, suggest } from '../text.ts';
import { compileStrictly, type StrictTemplate } from './strict-nunjucks.ts';

/** A printing tag, with its text as the third group; or a comment or raw block, whose tags are only text. */
const TAG = /\{#.*?#\}|\{%-?\s*(raw|verbatim)\s*-?%\}.*?\{%-?\s*end\1\s*-?%\}|(\{\{-?)([^{}]*?)(-?\}\})/gs;
const NUNJUCKS_NAME = /^(?!(?:true|false|none|null|not|r)$)[\p{L}_][\p{L}\p{N}_]*$/u;
const WORDS = /^[\p{L}\p{N}_'’-]+(?: [\p{L}\p{N}_'’-]+)*$/u;

const compiled = new LRUCache<string, StrictTemplate>({ max: 2000, memoMethod: (source) => compileStrictly(source) });

/** The text of each tag that could be a column's name, although Nunjucks would not read it as a name. */
const oddTags = new LRUCache<string, string[]>({
  max: 2000,
  memoMethod: (source) =>
    [...source.matchAll(TAG)]
      .map((match) => match[3]?.trim() ?? '')
      .filter((text) => text && !NUNJUCKS_NAME.test(text)),
});

export function isTemplate(text: string): boolean {
  return /\{[{%#]/.test(text);
}

/** Fills in a Nunjucks template once. Objects print as JSON, and a missing variable is an `InputError`. */
export function render(source: string, vars: JsonObject): string {
  if (!isTemplate(source)) return source;
  const columns = oddTags.memo(source).filter((text) => Object.hasOwn(vars, text));
  const values = columns.length === 0 ? vars : { ...vars, __columns: columns.map((name) => vars[name] ?? null) };
  let missing: string | undefined;
  try {
    return compiled.memo(withColumns(source, columns)).render(values, (name) => {
      missing = name;
      throw new Error(name);
    });
  } catch (error) {
    missing ??= oddTags.memo(source).find((text) => !columns.includes(text) && isOnlyAName(text));
    throw new InputError(missing ? describeMissing(missing, vars) : describeFault(error, source));
  }
}

/** The names that a template may read. A fault in it is left for `render` to report. */
export function variablesOf(source: string): string[] {
  if (!isTemplate(source)) return [];
  const names = oddTags.memo(source).filter((text) => WORDS.test(text) || !compiles(`{{${text}}}`));
  const rest = withColumns(source, names);
  return [...names, ...(compiles(rest) ? compiled.memo(rest).variables : [])].filter((name) => name !== '__columns');
}

function withColumns(source: string, columns: string[]): string {
  if (columns.length === 0) return source;
  return source.replace(TAG, (tag, _block, open, text: string | undefined, close) => {
    const index = columns.indexOf(text?.trim() ?? '');
    return index < 0 ? tag : `${open} __columns[${index}] ${close}`;
  });
}

function compiles(source: string): boolean {
  try {
    return Boolean(compiled.memo(source));
  } catch {
    return false;
  }
}

function isOnlyAName(text: string): boolean {
  return WORDS.test(text) && !compiles(`{{${text}}}`);
}

function describeMissing(name: string, vars: JsonObject): string {
  const known = Object.keys(vars);
  const advice = known.length > 0 ? suggest(name, known) : 'This case has no variables.';
  return `There is no variable ${quote(name)}. ${advice}`;
}

function describeFault(error: unknown, source: string): string {
  const cause = messageOf(error).replace(/^\(unknown path\)(?: \[.*?\])?\s*(?:\w*Error: )?/, '');
  const line = error instanceof Error && 'lineno' in error && error.lineno ? ` on its line ${error.lineno}` : '';
  const names = variablesOf(source);
  const advice = compiles(source)
    ? `It reads: ${names.join(', ') || 'no variable'}.`
    : 'To send braces as they are, put them between {% raw %} and {% endraw %}.';
  return `The template fails${line}: ${cause}. ${advice}`;
}
