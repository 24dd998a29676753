import { messageOf } from '../../errors.ts';
import { quote, shorten } from '../../text.ts';
import { defineGrader, passIf } from '../define.ts';
import { faultyPythonLine } from './python-syntax.ts';

export const isPython = defineGrader({
  type: 'is-python',
  description: 'The whole output parses as Python. Nothing is run.',
  keys: {},
  prepare: () => ({}),
  async grade(_options, { text }) {
    if (text.trim() === '') return passIf(false, 'Is not Python: the output is empty');
    const code = text.trim();
    const line = await faultyPythonLine(code);
    if (line === undefined) return passIf(true, 'Is Python');
    return passIf(false, `Is not Python: a syntax error on line ${line}, ${quote(code.split('\n')[line - 1] ?? '')}`);
  },
});

export const isRegex = defineGrader({
  type: 'is-regex',
  description: "The whole output is a regular expression, in JavaScript's syntax or Python's. Nothing is matched.",
  keys: {},
  prepare: () => ({}),
  grade(_options, { text }) {
    const pattern = text.trim();
    if (pattern === '') return passIf(false, 'Is not a regular expression: the output is empty');
    // Backticks are ordinary characters to a regular expression, so a Markdown block would otherwise pass.
    if (/^```/m.test(pattern)) return passIf(false, 'Is not a regular expression: it is in a Markdown block');
    try {
      new RegExp(inJavaScriptSyntax(pattern));
      return passIf(true, 'Is a regular expression');
    } catch (error) {
      return passIf(false, `Is not a regular expression: ${shorten(messageOf(error).split(': ').at(-1) ?? '', 200)}`);
    }
  },
});

/** Python's leading flags, named groups and scoped flags, as their nearest JavaScript forms. */
function inJavaScriptSyntax(pattern: string): string {
  return pattern
    .replace(/^\(\?[aimsux]+\)/, '')
    .replaceAll('(?P<', '(?<')
    .replace(/\(\?P=(\w+)\)/g, '\\k<$1>')
    .replace(/\(\?(?:>|[aimsux-]+:)/g, '(?:');
}
