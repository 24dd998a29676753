import nunjucks from 'nunjucks';
import type { JsonObject } from '../../schemas/json.ts';
import { asText } from '../json.ts';

// Nunjucks prints a missing variable as nothing and an object as "[object Object]", and has no setting that covers
// filters or loops. So a template's syntax tree is rewritten, before it is compiled, to pass values through two filters.

interface Node {
  typename: string;
  fields: string[];
  lineno: number;
  colno: number;
  [field: string]: unknown;
}

/** The parts that Nunjucks exports but its type declarations leave out. */
const { parser, compiler, nodes, Template } = nunjucks as unknown as {
  parser: { parse(source: string): Node };
  compiler: { Compiler: new () => { compile(root: Node): void; getCode(): string } };
  nodes: Record<'Node' | 'Filter' | 'Symbol' | 'Literal' | 'NodeList', new (...parts: unknown[]) => Node>;
  Template: new (compiled: { type: 'code'; obj: unknown }, environment: nunjucks.Environment) => nunjucks.Template;
};

export interface StrictTemplate {
  /** The names that it reads and does not set itself. */
  variables: string[];
  /** Calls `onMissing`, which must throw, with the name of a value that it needs and lacks. */
  render(vars: JsonObject, onMissing: OnMissing): string;
}

type OnMissing = (name: string) => never;

const ON_MISSING = '__onMissing';
const GLOBALS = ['loop', 'range', 'cycler', 'joiner', 'caller'];

/** Fields that give a name to something, where others read one. */
const DECLARING = new Set(['For.name', 'Set.targets', 'Macro.name', 'Macro.args', 'Caller.name', 'Caller.args']);
const NOT_VALUES = new Set(['Filter.name', 'Pair.key', 'Is.right', 'Block.name']);
/** Fields where a template asks whether a value is there. */
const TESTING = new Set(['If.cond', 'InlineIf.cond', 'Is.left', 'Or.left', 'And.left', 'Not.target']);

const environment = new nunjucks.Environment([], { autoescape: false })
  .addFilter('load', JSON.parse)
  .addFilter('__printed', (value) => (value instanceof nunjucks.runtime.SafeString ? String(value) : asText(value)))
  .addFilter('__required', function (this: { lookup(name: string): OnMissing }, value, name) {
    return value === undefined || typeof value === 'function' ? this.lookup(ON_MISSING)(name) : value;
  });

export function compileStrictly(source: string): StrictTemplate {
  const names = { read: new Set<string>(), declared: new Set(GLOBALS) };
  const writer = new compiler.Compiler();
  writer.compile(rewrite(parser.parse(source), false, names));
  const template = new Template({ type: 'code', obj: new Function(writer.getCode())() }, environment);
  return {
    variables: [...names.read].filter((name) => !names.declared.has(name)),
    render: (vars, onMissing) => template.render({ ...vars, [ON_MISSING]: onMissing }),
  };
}

function rewrite(node: Node, mayBeMissing: boolean, names: Record<'read' | 'declared', Set<string>>): Node {
  const { typename } = node;
  const path = pathOf(node);
  if (typename === 'Symbol') names.read.add(String(node.value));
  const hasDefault = typename === 'Filter' && ['default', 'd'].includes(pathOf(node.name as Node) ?? '');

  // The body of a `{% set %}` block is not among its node's fields.
  for (const field of typename === 'Set' ? [...node.fields, 'body'] : node.fields) {
    const role = `${typename}.${field}`;
    if (DECLARING.has(role)) for (const name of symbolsIn(node[field])) names.declared.add(name);
    if (DECLARING.has(role) || NOT_VALUES.has(role)) continue;
    const isLookedInto = role === 'LookupVal.target' || role === 'FunCall.name';
    const isOptional = mayBeMissing || hasDefault || isLookedInto || TESTING.has(role);
    const visit = (child: unknown): unknown => {
      if (!(child instanceof nodes.Node) || child.typename === 'TemplateData') return child;
      const rewritten = rewrite(child, isOptional, names);
      return typename === 'Output' ? filtered('__printed', rewritten) : rewritten;
    };
    node[field] = Array.isArray(node[field]) ? node[field].map(visit) : visit(node[field]);
  }
  return path && !mayBeMissing ? filtered('__required', node, new nodes.Literal(node.lineno, node.colno, path)) : node;
}

/** Such as `user.name`, for a node that reads a variable or a part of one. */
function pathOf(node: Node): string | undefined {
  if (node.typename === 'Symbol') return String(node.value);
  if (node.typename !== 'LookupVal') return undefined;
  return `${pathOf(node.target as Node) ?? '…'}.${(node.val as Node).value ?? '…'}`;
}

function symbolsIn(part: unknown): string[] {
  if (Array.isArray(part)) return part.flatMap(symbolsIn);
  if (!(part instanceof nodes.Node)) return [];
  return part.typename === 'Symbol' ? [String(part.value)] : symbolsIn(part.children ?? part.key);
}

function filtered(filter: string, value: Node, ...more: Node[]): Node {
  const at = [value.lineno, value.colno];
  return new nodes.Filter(...at, new nodes.Symbol(...at, filter), new nodes.NodeList(...at, [value, ...more]));
}
