import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { builtFile } from '../../lib/package.ts';
import { given } from '../deciding/support.ts';
import { workerWith } from '../support/in-process.ts';

const OUTPUT = 'a\u001b[2Jb\u009b2Jc\u202ed';
const IN_A_TERMINAL = ['python3', '-c', 'import pty, sys; pty.spawn(sys.argv[1:])'];

test("a model's control characters reach a file as they are, and a terminal only as text", async () => {
  const { folder, start } = workerWith({ 'p.yaml': given([{ output: OUTPUT }]) });
  await start();
  const printed = (wrapper, args) => {
    const [program, ...rest] = [...wrapper, process.execPath, builtFile('evalpipe.js'), ...args];
    return spawnSync(program, rest, { cwd: folder, encoding: 'utf8', env: { ...process.env, NO_COLOR: '1' } }).stdout;
  };

  const query = ['query', 'SELECT output FROM results'];
  expect(printed([], [...query, '--csv'])).toContain(OUTPUT);
  for (const args of [
    [...query, '--csv'],
    ['report', '--format', 'csv'],
    ['failures', '--json'],
  ])
    expect(printed(IN_A_TERMINAL, args)).toContain('a\\u001b[2Jb\\u009b2Jc\\u202ed');
});
