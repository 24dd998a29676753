import { z } from 'zod';
import { messageOf } from '../../errors.ts';
import { quote } from '../../text.ts';
import { defineGrader, passIf } from '../define.ts';
import { GraderError } from '../grader-error.ts';
import { readText, scalar } from '../values.ts';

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
  async prepare({ value, flags }, setting) {
    const pattern = await readText(value, setting);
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
