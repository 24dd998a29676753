import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { parse } from 'yaml';
import { builtFile } from '../../lib/package.ts';
import { pipelineOf, project } from '../support/cli.ts';
import { jsonl, reportsExample } from './support.ts';

const ACTIONLINT = which.sync('actionlint', { nothrow: true });
if (!ACTIONLINT) process.stderr.write('actionlint is not on PATH, so the generated workflows are not linted.\n');

const pathsOf = (name) => ['smoke', 'full', 'nightly'].map((job) => `.github/workflows/evalpipe-${job}-${name}.yml`);
const workflowsOf = (app, name) => pathsOf(name).map((path) => parse(readFileSync(join(app.folder, path), 'utf8')));
const stepsOf = ({ jobs }) => Object.values(jobs)[0].steps;

test.skipIf(!ACTIONLINT)('the workflows pass actionlint', async () => {
  const app = project({ '.git/HEAD': '' });
  await app.run(['init', "our evals [$1's]", '--ci']);
  const { status, stdout, stderr } = spawnSync(ACTIONLINT, pathsOf('tickets'), { cwd: app.folder, encoding: 'utf8' });
  expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: '', stderr: '' });
});

test('the gate always reports, only it may write, and the nights outlast an alert', async () => {
  const app = project({ '.git/HEAD': '', ...reportsExample() });
  expect((await app.run('init --pipeline reports.yaml')).stderr).toContain(
    'require the check "evalpipe-smoke-reports"',
  );
  expect(existsSync(join(app.folder, 'pipeline.yaml'))).toBe(false);

  const [smoke, full, nightly] = workflowsOf(app, 'reports');
  expect(smoke.on).toEqual({ pull_request: null, merge_group: null });
  expect(smoke.jobs.smoke).toMatchObject({ name: 'evalpipe-smoke-reports', permissions: { 'pull-requests': 'write' } });
  expect(JSON.stringify([smoke.permissions, full, nightly])).not.toContain('"write"');
  expect(full.on.push.paths).toEqual(['reports.yaml', 'reports/**']);
  expect(stepsOf(nightly).find(({ uses }) => uses?.includes('cache/save'))).toMatchObject({
    if: 'always()',
    with: { path: '.evalpipe/nights' },
  });
  expect(await app.run('init --pipeline reports.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('there already'),
  });
});

test('a nightly workflow comes only once there is something to monitor, and gets its webhook', async () => {
  const app = project({ '.git/HEAD': '', 'p.yaml': pipelineOf(1), 'chat/promptfooconfig.yaml': { prompts: ['Hi'] } });
  const written = async (file) => (await app.run(`init --pipeline ${file}`)).stdout.match(/\.github\S+/g);
  expect(await written('chat/promptfooconfig.yaml')).toEqual(pathsOf('chat').slice(0, 2));
  expect(await written('p.yaml')).toEqual(pathsOf('test').slice(0, 2));

  app.write({ 'p.yaml': pipelineOf(1, { monitor: { webhook: '$CHAT_URL' } }) });
  expect(await written('p.yaml')).toEqual(pathsOf('test').slice(2));
  const { env } = stepsOf(workflowsOf(app, 'test')[2]).find(({ run }) => run?.includes('monitor'));
  expect(env.CHAT_URL).toMatch(/^\$\{\{ secrets\.CHAT_URL \}\}$/);
});

test.skipIf(process.platform === 'win32')(
  "the workflows' commands run as written on the starter pipeline",
  async () => {
    const app = project({
      '.git/HEAD': '',
      'my evals/logs/2027-01-01.jsonl': jsonl([{ ticket: 'Charged twice.', output: 'billing' }]),
    });
    await app.run(['init', 'my evals', '--ci']);
    const printed = workflowsOf(app, 'tickets').map((workflow) => {
      const { run } = stepsOf(workflow).find((step) => step.run?.includes('$PIPELINE'));
      const command = `${run.replace('npx --no -- evalpipe', '"$NODE" "$CLI"')} --simulate`;
      const env = {
        ...process.env,
        ...workflow.env,
        NODE: process.execPath,
        CLI: builtFile('evalpipe.js'),
        DATE: '2027-01-01',
        ACCEPT: '',
      };
      return spawnSync('bash', ['-e', '-c', command], { cwd: app.folder, env, encoding: 'utf8' });
    });
    expect(printed).toMatchObject(
      ['3/3', 'batch prices', 'Warming up: 100%'].map((text) => ({ status: 0, stdout: expect.stringContaining(text) })),
    );
  },
);
