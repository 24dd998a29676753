import { isAlias, isMap, isScalar, isSeq, type Pair, type ParsedNode, type Scalar } from 'yaml';
import type { Json, JsonObject } from '../../schemas/json.ts';
import { asList, isObject } from '../json.ts';
import { quote } from '../text.ts';
import { MAX_DEPTH, MAX_FILE_BYTES, TOO_DEEP } from './limits.ts';

export type Path = readonly PropertyKey[];
type Rules = { refuse(node: ParsedNode, problem: string): never; isCaseField(path: Path): boolean };
type Pairs = Pair<ParsedNode, ParsedNode | null>[];
type Anchor = { value: Json; weight: number; height: number };

/** Roughly the bytes that a value takes, apart from its text. */
const NODE_WEIGHT = 32;
/** Leading zeros, a plus sign, hex and octal: codes and phone numbers far more often than amounts. */
const CODE = /^(\+|-?0[\dxo])/;
/** Graders that look for their `value` as text, and those that do so for each item of a list. */
const COMPARES_TEXT = /^(not-)?(equals|i?contains|starts-with|regex|levenshtein|rouge-n|(model-graded-)?factuality)$/;
const COMPARES_TEXTS = /^(not-)?(i?contains-(all|any)|set-equals)$/;

/**
 * The library's own `toJS` searches the document for each alias and caps their number. Ten thousand cases may well
 * share an anchor, so here an alias costs one look-up and the cap is on what the aliases expand to.
 */
export function yamlValue(root: ParsedNode | null, { refuse, isCaseField }: Rules): Json {
  const anchors = new Map<string, Anchor>();
  const path: PropertyKey[] = [];
  let weight = 0;
  let deepest = 0;

  function convert(node: ParsedNode | null): Json {
    if (node === null) return null;
    const [weightBefore, deepestBefore] = [weight, deepest];
    deepest = path.length;
    if (deepest > MAX_DEPTH) refuse(node, TOO_DEEP);
    weight += NODE_WEIGHT;
    const value = contentOf(node);
    if (node.anchor) anchors.set(node.anchor, { value, weight: weight - weightBefore, height: deepest - path.length });
    deepest = Math.max(deepest, deepestBefore);
    return value;
  }

  function contentOf(node: ParsedNode): Json {
    if (isAlias(node)) return follow(node, node.source);
    if (isMap(node)) return objectOf(node.items);
    if (isSeq(node)) return node.items.map((item, index) => convertAt(index, item));
    weight += node.source.length;
    return scalarOf(node);
  }

  function convertAt(step: PropertyKey, node: ParsedNode | null): Json {
    path.push(step);
    const value = convert(node);
    path.pop();
    return value;
  }

  function follow(node: ParsedNode, name: string): Json {
    const anchor = anchors.get(name);
    if (!anchor) return refuse(node, `no anchor &${name} is complete before here. Quote text that starts with "*".`);
    weight += anchor.weight;
    deepest += anchor.height;
    if (deepest > MAX_DEPTH) refuse(node, TOO_DEEP);
    if (weight > MAX_FILE_BYTES) refuse(node, 'the aliases expand to too much data. Use fewer aliases of aliases.');
    return anchor.value;
  }

  function scalarOf({ value, source }: Scalar.Parsed): Json {
    if (typeof value === 'boolean' || value === null) return value;
    if (typeof value !== 'number') return source;
    const isExact = Math.abs(value) <= Number.MAX_SAFE_INTEGER;
    const staysText = !isExact || CODE.test(source) || (String(value) !== source && isCaseField(path));
    return staysText ? source : value;
  }

  function objectOf(pairs: Pairs): JsonObject {
    keepAsTyped(pairs);
    const own = new Map<string, Json>();
    const inherited: [string, Json][] = [];
    for (const { key, value } of pairs) {
      if (!isScalar(key)) return refuse(key, 'a key must be plain text. Put quotes around text that starts with "{{".');
      if (key.source === '<<' && key.type === 'PLAIN') {
        const parents = asList(convert(value));
        if (!parents.every(isObject))
          return refuse(key, '"<<" merges mappings only. Point it at one, as in <<: *name.');
        for (const parent of parents.toReversed()) for (const entry of Object.entries(parent)) inherited.push(entry);
      } else if (own.has(key.source)) {
        refuse(key, `the key ${quote(key.source)} appears twice. Remove or rename one.`);
      } else {
        own.set(key.source, convertAt(key.source, value));
      }
    }
    return Object.fromEntries([...inherited, ...own]);
  }

  return convert(root);
}

/** In `{ type: contains, value: 3.10 }` the value is what was typed, and not the number 3.1. */
function keepAsTyped(pairs: Pairs): void {
  const [type, value] = ['type', 'value'].map(
    (name) => pairs.find(({ key }) => isScalar(key) && key.source === name)?.value,
  );
  if (!isScalar(type)) return;
  const isList = COMPARES_TEXTS.test(type.source);
  if (!isList && !COMPARES_TEXT.test(type.source)) return;
  for (const item of isList && isSeq(value) ? value.items : [value]) {
    if (isScalar(item) && item.value !== null && String(item.value) !== item.source) item.value = item.source;
  }
}
