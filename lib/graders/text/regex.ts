import { z } from 'zod';
import { messageOf } from '../../errors.ts';
import { quote } from '../../text.ts';
import { defineGrader, passIf } from '../define.ts';
import { GraderError } from '../grader-error.ts';
import { readTextValue, scalar } from '../values.ts';

/**
 * What JavaScript would take for a plain character: Python's anchors, and the backspace that double quotes in YAML or
 * JSON make of `\b`.
 */
const MEANT = new Map([
  ['\\A', '(?<![^])'],
  ['\\Z', '(?![^])'],
  ['\\z', '(?![^])'],
  ['\b', '\\b'],
]);

/** Without the `u` flag, `\p{L}` is the text "p{L}", and an emoji in brackets matches half of any other. */
const NEEDS_UNICODE = /(?<!\\)\\[pPu]\{|\[[^\]]*[\u{10000}-\u{10ffff}]/u;

/** An escape, a whole class, a count, or a character that may stand for itself. */
const PIECE = /\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\{\d+,?\d*\}|[\b{}\]]/gs;

/** The `u` flag refuses what a pattern may hold without it: a lone brace, `\-` or `\"`, and the dash of `[\w-.]`. */
function fitForUnicode(pattern: string): string {
  const respell = (piece: string): string => {
    if (/^\\[dswDSW]-$/.test(piece)) return `${piece.slice(0, 2)}\\-`;
    if (/^-\\[dswDSW]$/.test(piece)) return `\\${piece}`;
    return /^\\[^a-z\d^$\\.*+?()[\]{}|/]$/iu.test(piece) ? `\\u{${piece.codePointAt(1)?.toString(16)}}` : piece;
  };
  return pattern.replace(PIECE, (piece) => {
    if (piece.startsWith('[')) return piece.replace(/\\[dswDSW]-|-\\[dswDSW]|\\./gsu, respell);
    return /^[{}\]]$/.test(piece) ? `\\${piece}` : respell(piece);
  });
}

export const regex = defineGrader({
  type: 'regex',
  description: 'The output matches this JavaScript regular expression, written without slashes.',
  keys: {
    value: scalar,
    flags: z
      .string()
      .regex(/^[imsuv]*$/, 'may hold only i, m, s, u and v')
      .default(''),
  },
  async prepare({ value, flags: given }, setting) {
    const meant = (await readTextValue(value, setting)).replace(PIECE, (piece) => MEANT.get(piece) ?? piece);
    const addsUnicode = NEEDS_UNICODE.test(meant) && !/[uv]/.test(given);
    const [pattern, flags] = addsUnicode ? [fitForUnicode(meant), `${given}u`] : [meant, given];
    try {
      new RegExp(pattern, flags);
    } catch (error) {
      const fix = /^\(\?[ims]+\)/.test(pattern) ? ' Put its flags under `flags`.' : '';
      throw new GraderError(`${messageOf(error)}.${fix}`, ['value']);
    }
    return { pattern, flags };
  },
  expected: ({ pattern, flags }) => `/${pattern}/${flags}`,
  grade({ pattern, flags }, { text }) {
    // V8 keeps compiled expressions by their source, so this compiles once.
    const expression = new RegExp(pattern, flags);
    const match = expression.exec(text);
    return match
      ? passIf(true, `${quote(match[0])} matches ${expression}`)
      : passIf(false, `Does not match ${expression}`);
  },
});
