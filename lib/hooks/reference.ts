import type { Hook } from '../../schemas/plan.ts';
import { InputError } from '../errors.ts';
import { isFileReference, withoutScheme } from '../file-reference.ts';
import { quote } from '../text.ts';
import type { HookRole } from './types.ts';

const HOOK_FILE = /^(?<file>.+\.(?<ending>py|[cm]?[jt]s))(?::(?<name>[\p{ID_Continue}$.]+))?$/iu;

/** Whether a path, with or without `file://` and `:function`, names a JavaScript, TypeScript or Python file. */
export function isHookFile(reference: string): boolean {
  return HOOK_FILE.test(reference.trim());
}

/** Reads `file://x.py:fn` or inline code. A file's ending decides its language; `language` is that of inline code. */
export function parseHookReference(written: string, role: HookRole, language: Hook['language'] = 'javascript'): Hook {
  const reference = written.trim();
  if (reference === '') throw new InputError(`The ${role} hook is empty. Write code, or file://NAME.py:FUNCTION.`);
  // Graders and transforms are often inline, and there `output.ts` is code.
  const mayBeBarePath = role !== 'grader' && role !== 'transform';
  if (!isFileReference(reference) && !(mayBeBarePath && isHookFile(reference))) return { language, code: written };

  const { file, ending, name } = HOOK_FILE.exec(withoutScheme(reference))?.groups ?? {};
  if (!file) {
    throw new InputError(
      `${quote(reference)} cannot be a ${role} hook. Name a .js, .mjs, .cjs, .ts or .py file, as in file://check.py:my_function.`,
    );
  }
  return { language: ending?.toLowerCase() === 'py' ? 'python' : 'javascript', file, ...(name && { name }) };
}

/** A hook as a message names it. */
export function describeHook(hook: Hook): string {
  if ('code' in hook) return `The ${hook.language === 'python' ? 'Python' : 'JavaScript'} code ${quote(hook.code)}`;
  return hook.name ? `${hook.file}:${hook.name}` : hook.file;
}
