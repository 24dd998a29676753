import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Interruption } from '../../lib/errors.ts';
import { isAlive } from '../../lib/processes.ts';
import { setEnv } from '../support/env.ts';
import { folderWith } from '../support/folder.ts';
import { hookOf, poolWith, resultOf, run } from './support.ts';

const times = (count, job) => Promise.all(Array.from({ length: count }, job));
const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });
const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();

test('a slow import is paid once for each worker, and quick hooks need few', async () => {
  const pool = poolWith({
    'slow.py': "import time\ntime.sleep(0.5)\nopen('imports', 'a').write('x')\ndef get_assert(output): return True",
  });
  await times(200, () => resultOf(pool, 'file://slow.py'));
  expect(readFileSync(join(pool.folder, 'imports')).length).toBeLessThanOrEqual(availableParallelism() + 1);
});

test('hooks that wait do not hold up the others', async () => {
  const pool = poolWith();
  const meetEight = `py:import glob, os, time
open(f'{os.getpid()}.here', 'w').close()
while len(glob.glob('*.here')) < 8: time.sleep(0.05)
return os.getpid()`;
  expect(new Set(await times(8, () => resultOf(pool, meetEight))).size).toBe(8);
});

test('hooks that compute get about one worker for each core', async () => {
  const pool = poolWith();
  const spin = 'py:import os, time\nend = time.time() + 0.08\nwhile time.time() < end: pass\nreturn os.getpid()';
  const pids = new Set(await times(30, () => resultOf(pool, spin)));
  expect(pids.size).toBeLessThanOrEqual(availableParallelism() + 2);
});

test.each([
  ['while (true);', 'true', /time limit of 3 s.*EVALPIPE_HOOK_SECONDS/],
  ["setTimeout(() => { throw new Error('late'); }); await new Promise(() => {})", 'true', /exit code 1.*Error: late/s],
  ['py:import os\nos.abort()', 'py:True', /SIGABRT.*line 2 in hook/s],
])('%j is one error, and the next job runs', async (fatal, fine, message) => {
  setEnv({ EVALPIPE_HOOK_SECONDS: '3' });
  const pool = poolWith();
  const [first, second] = await Promise.all([run(pool, fatal), run(pool, fine)]);
  expect(first).toMatchObject({ status: 'crashed', message: expect.stringMatching(message) });
  expect(second).toMatchObject({ status: 'returned', value: true });
});

const STUCK = `import os, re, subprocess
child = subprocess.Popen(['sleep', '600'])
with open('draft', 'w') as file: file.write(f'{os.getpid()} {child.pid}')
os.rename('draft', 'pids')
re.match('(a+)+$', 'a' * 40 + 'b')`;

async function stuckProcesses(folder) {
  await eventually(() => expect(existsSync(join(folder, 'pids'))).toBe(true));
  const pids = readFileSync(join(folder, 'pids'), 'utf8').split(' ').map(Number);
  expect(pids.map(isAlive)).toEqual([true, true]);
  return pids;
}

test('closing interrupts the jobs and leaves no process, and the pool can be used again', async () => {
  const pool = poolWith();
  const job = run(pool, `py:${STUCK}`).catch((error) => error);
  const pids = await stuckProcesses(pool.folder);
  await pool.close();
  expect(await job).toBeInstanceOf(Interruption);
  await eventually(() => expect(pids.filter(isAlive)).toEqual([]));
  expect(await resultOf(pool, 'py:1')).toBe(1);
});

test('kill -9 of evalpipe leaves no process, even one in a loop', async () => {
  const folder = folderWith();
  const job = { hook: hookOf(`py:${STUCK}`), role: 'grader', args: ['', {}] };
  const program = `require('jiti').createJiti(process.cwd() + '/').import('./lib/hooks/pool.ts')
    .then(({ HookPool }) => new HookPool(${JSON.stringify({ folder })}).run(${JSON.stringify(job)}))`;
  const parent = spawn(process.execPath, ['-e', program], { stdio: 'inherit' });
  onTestFinished(() => void parent.kill('SIGKILL'));
  const pids = await stuckProcesses(folder);
  parent.kill('SIGKILL');
  await eventually(() => expect(pids.filter(isAlive)).toEqual([]));
});

test('Python is the one chosen, else the active virtualenv, else python3, and only Python hooks need it', async () => {
  const [bin, virtualenv] = [folderWith(), folderWith()];
  execFileSync(python, ['-m', 'venv', '--without-pip', virtualenv]);
  const executable = () => resultOf(poolWith(), 'py:import sys\nsys.executable');

  setEnv({ PATH: bin, VIRTUAL_ENV: '', EVALPIPE_PYTHON: '', PROMPTFOO_PYTHON: '' });
  expect(await resultOf(poolWith(), '1')).toBe(1);
  await expect(poolWith().check(hookOf('py:1'), 'grader')).rejects.toThrow(/needs Python 3/);
  symlinkSync(python, join(bin, 'python3'));
  expect(await executable()).toBe(join(bin, 'python3'));
  setEnv({ VIRTUAL_ENV: virtualenv });
  expect(await executable()).toBe(join(virtualenv, 'bin/python'));
  setEnv({ PROMPTFOO_PYTHON: python });
  expect(await executable()).toBe(python);
  setEnv({ EVALPIPE_PYTHON: 'python9' });
  await expect(executable()).rejects.toThrow(/EVALPIPE_PYTHON is python9/);
});
