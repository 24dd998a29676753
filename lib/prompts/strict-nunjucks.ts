import nunjucks from 'nunjucks';
import type { JsonObject } from '../../schemas/json.ts';
import { environment, ON_MISSING, type OnMissing } from './environment.ts';

// Nunjucks prints a missing variable as nothing and an object as "[object Object]", and has no setting that covers
// filters or loops. So a template's syntax tree is rewritten, before it is compiled, to pass values through filters.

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

/** The names that a template reads from its case, and those that it has set itself by the place in hand. */
type Names = Record<'read' | 'declared', Set<string>>;

/** Fields that give a name to something, where others read one. */
const DECLARING = new Set(['For.name', 'Set.targets', 'Macro.name', 'Macro.args', 'Caller.name', 'Caller.args']);
const NOT_VALUES = new Set(['Filter.name', 'Pair.key', 'Is.right', 'Block.name']);
/** Nodes whose names end with them, each with the name that it sets unasked. */
const SCOPES: Record<string, string> = { For: 'loop', Macro: 'caller', Caller: 'caller' };
const CONDITIONS = new Set(['If.cond', 'InlineIf.cond', 'Not.target']);
/** Fields where a template asks whether a value is there. */
const TESTING = new Set([...CONDITIONS, 'Is.left', 'Or.left', 'And.left']);
const CONNECTIVES = new Set(['And', 'Or', 'Group']);
/** The filter that a value passes through, by the node or the field that holds it. */
const FILTERS: Record<string, string> = {
  Output: '__printed',
  Concat: '__printable',
  Add: '__printable',
  'For.arr': '__looped',
};

export function compileStrictly(source: string): StrictTemplate {
  const names: Names = { read: new Set(), declared: new Set() };
  const writer = new compiler.Compiler();
  writer.compile(rewrite(parser.parse(source), false, names));
  const template = new Template({ type: 'code', obj: new Function(writer.getCode())() }, environment);
  return {
    variables: [...names.read],
    render: (vars, onMissing) => template.render({ ...vars, [ON_MISSING]: onMissing }),
  };
}

function rewrite(node: Node, mayBeMissing: boolean, outer: Names): Node {
  const { typename } = node;
  const path = pathOf(node);
  const implied = SCOPES[typename];
  const names = implied ? { ...outer, declared: new Set([...outer.declared, implied]) } : outer;
  if (typename === 'Symbol' && !names.declared.has(String(node.value))) names.read.add(String(node.value));
  const hasDefault = typename === 'Filter' && ['default', 'd'].includes(pathOf(node.name as Node) ?? '');

  // `{% set %}` reads before it declares, and the body of its block form is not among its node's fields.
  for (const field of typename === 'Set' ? ['value', 'body', 'targets'] : node.fields) {
    const role = `${typename}.${field}`;
    if (DECLARING.has(role)) for (const name of symbolsIn(node[field])) names.declared.add(name);
    const isFunctionName = role === 'FunCall.name' && (node.name as Node).typename === 'Symbol';
    if (DECLARING.has(role) || NOT_VALUES.has(role) || isFunctionName) continue;
    const isLookedInto = role === 'LookupVal.target' || role === 'FunCall.name';
    const isOptional = mayBeMissing || hasDefault || isLookedInto || TESTING.has(role);
    const filter = FILTERS[role] ?? FILTERS[typename];
    replaceIn(node, field, (child) => {
      const rewritten = rewrite(child, isOptional, names);
      if (CONDITIONS.has(role)) return asCondition(rewritten);
      // What the template spells out is no data, so a loop over "ABCD" goes through its letters.
      return filter && !(role === 'For.arr' && child.typename === 'Literal') ? filtered(filter, rewritten) : rewritten;
    });
  }
  // With one name, Nunjucks passes over a map in silence, where Jinja goes through its keys.
  if (typename === 'For' && pathOf(node.name as Node)) node.arr = filtered('__keysOfMap', node.arr as Node);
  return path && !mayBeMissing ? filtered('__required', node, new nodes.Literal(node.lineno, node.colno, path)) : node;
}

function asCondition(node: Node): Node {
  if (!CONNECTIVES.has(node.typename)) return filtered('__holds', node);
  for (const field of node.fields) replaceIn(node, field, asCondition);
  return node;
}

function replaceIn(node: Node, field: string, replace: (child: Node) => Node): void {
  const visit = (child: unknown): unknown =>
    child instanceof nodes.Node && child.typename !== 'TemplateData' ? replace(child) : child;
  node[field] = Array.isArray(node[field]) ? node[field].map(visit) : visit(node[field]);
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
