import { z } from 'zod';
import type { Json } from '../../../schemas/json.ts';
import { messageOf } from '../../errors.ts';
import { isObject } from '../../json.ts';
import { defineGrader, type Mark, passIf } from '../define.ts';
import type { GraderSetting } from '../types.ts';
import { quoteAll, readValue, toList } from '../values.ts';

type Options = { paths: string[] };

interface Element {
  name?: string;
  children?: Element[];
}

const TAG = /<(\/?)([\p{L}_][\p{L}\p{N}_:.-]*)(?:\s[^<>]*?)?(\/?)>/gu;

const paths = z.union([z.string(), z.array(z.string())]);
const keys = {
  value: z
    .union([paths, z.strictObject({ requiredElements: paths })], {
      error: 'must be a list of element paths such as pet.name, or a map with requiredElements',
    })
    .optional(),
};

async function prepare({ value = [] }: { value?: Json }, setting: GraderSetting): Promise<Options> {
  return { paths: toList(await readValue(isObject(value) ? (value.requiredElements ?? []) : value, setting)) };
}

function holdsPaths(roots: Element[], options: Options, reason: string): Mark {
  const has = (elements: Element[], [name, ...rest]: string[]): boolean =>
    name === undefined || elements.some((element) => element.name === name && has(element.children ?? [], rest));
  const missing = options.paths.filter((path) => !has(roots, path.split('.')));
  return passIf(missing.length === 0, missing.length === 0 ? reason : `The XML lacks ${quoteAll(missing)}`);
}

/** Tags that pair up. Models put unescaped text between tags, which an XML parser would refuse. */
function pairedElements(text: string): Element[] {
  const closed: Element[] = [];
  const open: { name: string; firstChild: number }[] = [];
  const openCounts = new Map<string, number>();
  const tally = (name: string, change: number): unknown => openCounts.set(name, (openCounts.get(name) ?? 0) + change);
  for (const [, closing, name = '', empty] of text.matchAll(TAG)) {
    if (empty) closed.push({ name });
    else if (!closing) {
      open.push({ name, firstChild: closed.length });
      tally(name, 1);
    } else if (openCounts.get(name)) {
      const ended = open.splice(open.findLastIndex((tag) => tag.name === name));
      for (const tag of ended) tally(tag.name, -1);
      closed.push({ name, children: closed.splice(ended[0]?.firstChild ?? 0) });
    }
  }
  return closed;
}

export const isXml = defineGrader({
  type: 'is-xml',
  description: 'The whole output is one well-formed XML document, with the required elements.',
  keys,
  prepare,
  expected: (options) => options.paths.join(', ') || null,
  async grade(options, { text }) {
    const { parseXml } = await import('@rgrove/parse-xml');
    try {
      return holdsPaths([parseXml(text.trim()).root as Element], options, 'Is XML');
    } catch (error) {
      return passIf(false, `Is not XML: ${messageOf(error).split('\n')[0]}`);
    }
  },
});

export const containsXml = defineGrader({
  type: 'contains-xml',
  description: 'The output holds an XML element, and the required ones.',
  keys,
  prepare,
  expected: (options) => options.paths.join(', ') || null,
  grade(options, { text }) {
    const roots = pairedElements(text);
    return roots.length > 0 ? holdsPaths(roots, options, 'Contains XML') : passIf(false, 'Contains no XML element');
  },
});
