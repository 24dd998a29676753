const CLOSED_STRING = /^[a-z]*(["'])[\s\S]*\1$/i;

/** The line of the first syntax error, if there is one. */
export async function faultyPythonLine(source: string): Promise<number | undefined> {
  const code = withoutGaps(`${source}\n`);
  const offset = await firstFault(code);
  return offset === undefined ? undefined : code.slice(0, offset).split('\n').length;
}

/**
 * The offset of the first syntax error. The grammar is made for editors, so it lets by three things that Python does
 * not: an open string, a stray indent and Python 2's `print`.
 */
async function firstFault(code: string): Promise<number | undefined> {
  const { parser } = await import('@lezer/python');
  const cursor = parser.parse(code).cursor();
  const indentOfBlock = new Map<number, number>();
  while (cursor.next()) {
    const { type, from, to } = cursor;
    if (type.isError) return from;
    if (type.name === 'PrintStatement' && !/^print\s*[(\n>]/.test(code.slice(from, to + 1))) return from;
    if (type.name === 'String' && !CLOSED_STRING.test(code.slice(from, to))) return from;

    const block = type.is('Statement') ? cursor.node.parent : null;
    if (!block || (block.name !== 'Script' && block.name !== 'Body')) continue;
    const before = code.slice(code.lastIndexOf('\n', from) + 1, from);
    if (/\S/.test(before)) continue;
    const indent = indentOfBlock.get(block.from) ?? before.length;
    if (indent !== before.length) return from;
    indentOfBlock.set(block.from, indent);
  }
  return undefined;
}

/** Rewrites valid forms that the grammar refuses, line for line: a bare `yield`, `1.`, `case A():` and `with (a) as b`. */
function withoutGaps(code: string): string {
  return code
    .replace(/\byield(?=[ \t]*[\r\n#;)])/g, 'yield 0')
    .replace(/\b(\d+)\.(?![\w.])/g, '$1.0')
    .replace(/^[ \t]*case .*/gm, (line) => line.replace(/(\w)\(\)/g, '$1(_)'))
    .replace(/\bwith \((?=(?:(?!\bas\b)[^:]){0,500}\) as\b)/g, 'with _(');
}
