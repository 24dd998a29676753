import {
  Composer,
  type CST,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type ParsedNode,
  Parser,
  type YAMLError,
} from 'yaml';
import type { Json } from '../../schemas/json.ts';
import { InputError } from '../errors.ts';
import { quote, shorten } from '../text.ts';
import { MAX_DEPTH, MAX_YAML_BYTES, MAX_YAML_TOKENS, TOO_DEEP } from './limits.ts';
import { readText, shownPath, splitLines } from './text.ts';
import { type Path, yamlValue } from './yaml-value.ts';

export type YamlFile = {
  value: Json;
  /** "file:line" of the key, or of its nearest parent that is written in the file. */
  placeOf(path: PropertyKey[]): string;
};

type ParsedYaml = { value: Json; root: ParsedNode | null; lineOf(path: Path): number };

const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'this is not valid YAML. Check the indentation, and put quotes around text that holds ": ".',
  TAG_RESOLVE_FAILED: 'this YAML tag is not supported. Put quotes around text that starts with "!".',
};

/** Reads YAML or JSON. Values reached through aliases are shared, so copy before changing one. */
export async function readYaml(path: string): Promise<YamlFile> {
  const isInlineCaseField = (at: Path): boolean => at.length === 4 && at[0] === 'dataset' && at[1] === 'cases';
  const { value, lineOf } = parseYaml(await readText(path, MAX_YAML_BYTES), path, isInlineCaseField);
  const shown = shownPath(path);
  return { value, placeOf: (at) => `${shown}:${lineOf(at)}` };
}

/** Where `isCaseField` holds, a number that would print differently (`3.10`) stays text, as it does in a CSV. */
export function parseYaml(text: string, file: string, isCaseField: (path: Path) => boolean): ParsedYaml {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const refuseAt = (offset: number, problem: string): never => {
    throw new InputError(`${shownPath(file)}:${lineAt(offset)}: ${problem}`);
  };

  // The library's check for duplicate keys is quadratic, so yamlValue makes its own.
  const composer = new Composer({ schema: 'core', resolveKnownTags: false, uniqueKeys: false });
  const [document, second] = composer.compose(syntaxOf(text, lineCounter, refuseAt), true, text.length);
  if (second) refuseAt(second.range[0], 'a second YAML document starts here. Remove the "---" and keep one in a file.');
  // An unknown tag is only a warning to the library, which then drops the first word of "!important note".
  const fault = document?.errors[0] ?? document?.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (fault) refuseAt(fault.pos[0], explain(fault, splitLines(text)[lineAt(fault.pos[0]) - 1] ?? '', file));

  const root = document?.contents ?? null;
  const value = yamlValue(root, { isCaseField, refuse: (node, problem) => refuseAt(node.range[0], problem) });
  return { value, root, lineOf: (path) => lineAt(offsetOf(root, path)) };
}

/** Feeds the parser token by token, to stop at a limit before the stack or the heap runs out. */
function* syntaxOf(
  text: string,
  lines: LineCounter,
  refuseAt: (offset: number, problem: string) => never,
): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let tokens = 0;
  for (const token of new Lexer().lex(text.replace(/\r(?!\n)/g, '\n'))) {
    yield* parser.next(token);
    // A loose bound: the parser's stack holds more than the nesting, which yamlValue checks exactly.
    if (parser.stack.length > 2 * MAX_DEPTH) refuseAt(parser.offset, TOO_DEEP);
    if (++tokens > MAX_YAML_TOKENS) refuseAt(parser.offset, 'the file holds too many values. Keep the cases in JSONL.');
  }
  yield* parser.end();
}

function explain({ code, message }: YAMLError, line: string, file: string): string {
  const language = /\.json$/i.test(file) ? 'JSON' : 'YAML';
  if (/^ *\t/.test(line) && language === 'YAML') return 'YAML does not allow tabs as indentation. Use spaces.';
  if (/(^\s*|[:-])\u00a0/.test(line)) return 'the line holds a no-break space. Type an ordinary space in its place.';
  return ADVICE[code] ?? `this is not valid ${language} (${shorten(message, 200)}): ${quote(line.trim())}`;
}

function offsetOf(root: ParsedNode | null, path: Path): number {
  let node = root;
  let offset = root?.range[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.source === String(step)) : undefined;
    const marker: ParsedNode | undefined = isSeq(node) ? node.items[Number(String(step))] : pair?.key;
    if (!marker) break;
    offset = marker.range[0];
    node = pair ? pair.value : marker;
  }
  return offset;
}
