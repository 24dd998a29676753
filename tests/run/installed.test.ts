import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { workbook } from '../datasets/support.ts';
import { project } from '../support/cli.ts';
import { folderWith } from '../support/folder.ts';

const drafts = ['https://json-schema.org/draft/2020-12/schema', 'https://json-schema.org/draft/2019-09/schema'];

/** The command as npm installs it: with its `dependencies`, and none of the libraries that it was built from. */
function installed() {
  const folder = folderWith({ 'package.json': manifest });
  for (const name of manifest.files) cpSync(name, join(folder, name), { recursive: true });
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(folder, 'node_modules', name)), { recursive: true });
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name));
  }
  return join(folder, manifest.bin.evalpipe);
}

test('every part of the installed command can be loaded', () => {
  const cwd = dirname(installed());
  const parts = readdirSync(cwd).filter((name) => /-[A-Z0-9]{8}\.js$/.test(name));
  const script = `await Promise.all(${JSON.stringify(parts)}.map((part) => import('./' + part))); console.log('loaded')`;
  expect(parts.length).toBeGreaterThan(20);
  expect(execFileSync(process.execPath, ['--input-type=module', '--eval', script], { cwd, encoding: 'utf8' })).toBe(
    'loaded\n',
  );
});

test('all that loads a library when it is needed also works in the installed command', async () => {
  const graded = [
    ['{"a": 1}', { type: 'is-json', value: 'required: [a]' }],
    ...drafts.map(($schema) => ['{}', { type: 'is-json', value: { $schema, type: 'object' } }]),
    ['<a/>', { type: 'is-xml' }],
    ['x = 1', { type: 'is-python' }],
    ['SELECT 1', { type: 'is-sql' }],
    ['typed', { type: 'javascript', value: 'file://check.ts' }],
  ];
  const tests = [...graded.map(([text, grader]) => ({ vars: { text }, assert: [grader] })), 'file://cases.xlsx'];
  const files = {
    'promptfooconfig.yaml': { prompts: ['{{text}}'], providers: ['echo'], tests },
    'check.ts': "export default (output: string) => output === 'typed';",
    'cases.xlsx': workbook({
      Cases: [
        ['text', '__expected'],
        ['cell', 'cell'],
      ],
    }),
  };
  const { data } = await project(files, {}, installed()).json('start promptfooconfig.yaml');
  expect(data.candidates).toMatchObject([{ passed: tests.length }]);
});
