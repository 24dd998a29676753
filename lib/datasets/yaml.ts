import { isMap, isScalar, isSeq, LineCounter, type ParsedNode, parseDocument, type YAMLError } from 'yaml';
import type { Json } from '../../schemas/json.ts';
import { InputError } from '../errors.ts';
import { shorten } from '../text.ts';
import { MAX_YAML_BYTES, TOO_DEEP } from './limits.ts';
import { readText, shownPath } from './text.ts';
import { type Path, yamlValue } from './yaml-value.ts';

export type YamlFile = {
  value: Json;
  /** "file:line" of the key, or of its nearest parent that is written in the file. */
  placeOf(path: PropertyKey[]): string;
};

type ParsedYaml = { value: Json; root: ParsedNode | null; lineOf(path: Path): number };

const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  MULTIPLE_DOCS: 'a second YAML document starts here. Remove the "---" and keep one document in a file.',
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: 'YAML does not allow tabs as indentation. Use spaces.',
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
  const document = parseDocument(text, {
    lineCounter,
    schema: 'core',
    resolveKnownTags: false,
    uniqueKeys: false,
    prettyErrors: false,
  });
  // An unknown tag is only a warning to the library, which then drops the first word of "!important note".
  const fault = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (fault) refuseAt(fault.pos[0], ADVICE[fault.code] ?? `this is not valid YAML: ${shorten(fault.message, 200)}.`);

  const root = document.contents;
  const value = yamlValue(root, { isCaseField, refuse: (node, problem) => refuseAt(node.range[0], problem) });
  return { value, root, lineOf: (path) => lineAt(offsetOf(root, path)) };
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
