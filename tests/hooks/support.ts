import { onTestFinished } from 'vitest';
import { HookPool } from '../../lib/hooks/pool.ts';
import { parseHookReference } from '../../lib/hooks/reference.ts';
import { folderWith } from '../support/folder.ts';

export function closedAfterTest(pool) {
  onTestFinished(() => pool.close());
  return pool;
}

export function poolWith(files = {}) {
  return closedAfterTest(new HookPool({ folder: folderWith(files) }));
}

/** `written` is inline JavaScript, a `file://` reference, or inline Python after `py:`. */
export function hookOf(written, role = 'grader') {
  return parseHookReference(written.replace(/^py:/, ''), role, written.startsWith('py:') ? 'python' : 'javascript');
}

export function run(pool, written, { role = 'grader', args = ['seven swans', { vars: { n: 7 } }], ask } = {}) {
  return pool.run({ hook: hookOf(written, role), role, args, ask });
}

export async function resultOf(pool, written, job) {
  const outcome = await run(pool, written, job);
  if (outcome.status !== 'returned') throw new Error(outcome.message);
  return outcome.value;
}
