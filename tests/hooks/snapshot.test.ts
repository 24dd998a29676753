import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { HookPool } from '../../lib/hooks/pool.ts';
import { copyHookFiles, openRunHooks, saveHookFiles } from '../../lib/hooks/snapshot.ts';
import { FolderStore } from '../../lib/store/folder-store.ts';
import { folderWith, writeFiles } from '../support/folder.ts';
import { closedAfterTest, hookOf, resultOf } from './support.ts';

const SOURCES = {
  'evals/check.py': 'def get_assert(output):\n  from words import word\n  return word',
  'evals/check.ts': "export default async (): Promise<string> => (await import('../src/word.mjs')).word;",
  'evals/words.py': "word = 'first'",
  'src/word.mjs': "export const word = 'first';",
};

async function savedRun(files, hooks) {
  const project = folderWith({ 'package.json': {}, ...files });
  const warm = closedAfterTest(new HookPool({ folder: join(project, 'evals') }));
  for (const hook of hooks) await warm.check(hookOf(hook), 'grader');
  const store = new FolderStore(folderWith());
  await saveHookFiles(store, 'run', warm);
  const plan = { file: join(project, 'evals/pipeline.yaml') };
  const open = async (runId = 'run', warmPool) => closedAfterTest(await openRunHooks(store, runId, plan, warmPool));
  return { project, warm, store, open };
}

test('a run keeps the hooks it started with, after an edit and with no checkout', async () => {
  const hooks = ['file://check.py', 'file://check.ts'];
  const { project, warm, store, open } = await savedRun(SOURCES, hooks);
  const words = (pool) => Promise.all(hooks.map((hook) => resultOf(pool, hook)));
  expect(warm.files.map((file) => relative(project, file))).toEqual(Object.keys(SOURCES));
  expect(await open('run', warm)).toBe(warm);

  writeFiles(project, { 'evals/words.py': "word = 'edited'", 'src/word.mjs': "export const word = 'edited';" });
  expect(await words(await open('run', new HookPool({ folder: project })))).toEqual(['first', 'first']);

  rmSync(project, { recursive: true });
  await copyHookFiles(store, 'run', 'copy');
  expect(await words(await open('copy'))).toEqual(['first', 'first']);
});

test('saved hooks still find the packages and data beside the originals, which outlive the copies', async () => {
  const { project, open } = await savedRun(
    {
      'node_modules/third/index.js': "module.exports = 'package';",
      'data/word.txt': 'data',
      'evals/check.js': "module.exports = () => [require('third'), __filename];",
      'evals/check.py':
        "from pathlib import Path\ndef get_assert(): return (Path(__file__).resolve().parents[1] / 'data/word.txt').read_text()",
    },
    ['file://check.js', 'file://check.py'],
  );
  const pool = await open();
  const [word, copy] = await resultOf(pool, 'file://check.js');
  expect([word, await resultOf(pool, 'file://check.py')]).toEqual(['package', 'data']);
  await pool.close();
  expect(existsSync(copy)).toBe(false);
  expect(readFileSync(join(project, 'data/word.txt'), 'utf8')).toBe('data');
});
