import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { TABLE_NAMES } from '../../lib/store/views.ts';
import { project, simulator, until } from '../support/cli.ts';
import { blocks, commands, tokens } from './pages.ts';

/** Its commands need a cluster and a bucket, which tests/cluster has. Their flags are checked with all the others. */
const NEEDS_SERVERS = 'docs/deployment.md';
/** What these show of the bill holds only while no replies are stored. */
const FIRST = 'docs/early-stop.md';

const withoutIds = (text) => text.replace(/\d{8}-\d{6}-\w{6}/g, 'RUN');

function expectShown(stdout, shown, where) {
  for (const passage of withoutIds(shown).split(/^\[\.\.\.\]$/m))
    expect.soft(withoutIds(stdout), where).toContain(passage.trim());
}

test('the commands in the manual work, and print what it shows', { timeout: 400_000 }, async () => {
  const { folder, run, launch, write, query } = project({}, (await simulator()).env);
  onTestFinished(() => run('down'));
  cpSync('pipelines', join(folder, 'pipelines'), { recursive: true });

  async function view(args) {
    const { child, output, ended } = launch(args);
    await until(() => output.stdout.includes('\n') || child.exitCode !== null, 'the address');
    expect((await fetch(output.stdout.trim())).status).toBe(200);
    child.kill('SIGINT');
    return ended;
  }

  const demo = await run(JSON.parse(readFileSync('package.json', 'utf8')).scripts.demo.split('evalpipe.js ')[1]);
  expect(demo.code).toBe(0);
  expectShown(demo.stdout, blocks('text').find(({ page }) => page === 'README.md').text, 'the demo');

  write({ 'labels.csv': blocks('csv')[0].text });
  expect((await run('label --labels labels.csv')).stdout).toContain('2 of 2');

  const runnable = commands.filter(({ page }) => page !== NEEDS_SERVERS);
  expect(runnable.length).toBeGreaterThan(20);
  for (const { page, args, shown } of runnable.toSorted((a, b) => (b.page === FIRST) - (a.page === FIRST))) {
    const { code, stdout, stderr } = await (args[0] === 'view' ? view(args) : run(args));
    const where = `${page}: evalpipe ${args.join(' ')}\n${stderr}`;
    expect.soft(code, where).toBe(0);
    expectShown(stdout, shown, where);
  }

  const columns = await query(
    TABLE_NAMES.map((name) => `SELECT '${name}' AS name, column_name FROM (DESCRIBE ${name})`).join(' UNION '),
  );
  const { rows } = tokens.find(({ page, type }) => page === 'docs/sql.md' && type === 'table');
  const common = ['run_id', 'simulated', 'case_id', 'prompt', 'model', 'repeat'];
  const own = (names) => names.filter((name) => !common.includes(name)).sort();
  expect(rows).toHaveLength(TABLE_NAMES.length);
  for (const [view, , listed] of rows) {
    const real = columns.filter(({ name }) => view.text === `\`${name}\``).map((one) => one.column_name);
    expect.soft(own(listed.text.match(/(?<=`)\w+(?=`)/g)), view.text).toEqual(own(real));
  }
});
