import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { publishReport } from '../../lib/github/comment.ts';
import { project } from '../support/cli.ts';
import { folderWith } from '../support/folder.ts';
import { gitHub, recorder, reportsExample } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

const chatter = (length) =>
  Array.from({ length }, (_, at) => ({ id: at + 1, body: 'Looks good.', user: { login: 'someone', type: 'User' } }));

async function publish(env, pipeline = 'reports', markdown = 'The report') {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const told = [];
  await publishReport(pipeline, markdown, (message) => told.push(message));
  return told.join('\n');
}

test('a prompt that loses its null rule fails the check, and the one comment names the two cases', async () => {
  const github = await gitHub(chatter(230));
  const files = reportsExample();
  const app = project(files, { ...github.env, GITHUB_STEP_SUMMARY: 'summary.md' });
  const smoke = 'start reports.yaml --smoke --simulate --comment';

  const before = await app.json(smoke);
  expect(before.code).toBe(0);
  expect(before.data).toMatchObject({ min_pass_rate: 0.88, candidates: [{ passed: 10, failed: 0 }] });
  expect(files['reports/cases.jsonl'].trim().split('\n')).toHaveLength(50);
  expect(github.comments[230].body).toContain('Passed: reports (smoke) (simulated)');

  app.write({ 'reports/after.txt': files['reports/after.txt'].replace(/^If the report does not state.*\n\n/m, '') });
  const after = await app.json(`${smoke} --baseline ${before.data.run_id}`);
  expect(after.code).toBe(1);
  expect(after.data.candidates[0].pass_rate).toBe(0.8);

  const failed = await app.query(`SELECT case_id FROM results WHERE status = 'fail' ORDER BY 1`);
  const { body } = github.comments[230];
  expect(github.comments).toHaveLength(231);
  expect(failed).toHaveLength(2);
  expect(body.split('\n')[1]).toContain('Failed');
  for (const { case_id } of failed)
    expect(body).toMatch(new RegExp(`^\\| \`${case_id}\` \\| .*Expected "null", got`, 'm'));
  expect(body).toContain(`- Broken: \`${failed[0].case_id}\``);
  expect(body).toContain('went from 100% to 80%');
  expect(body).toContain('-If the report does not state a field');
  const report = await app.run(`report --format md --baseline ${before.data.run_id}`);
  expect(body).toContain(report.stdout);
  expect(readFileSync(join(app.folder, 'summary.md'), 'utf8')).toContain(report.stdout);

  github.state.isReadOnly = true;
  const fromFork = await app.run(smoke);
  expect(fromFork.code).toBe(1);
  expect(fromFork.stderr).toMatch(/No comment was posted.*read-only.*fork/);
  app.write(files);
  expect((await app.run(smoke)).code).toBe(0);

  const mixed = await app.run(`start reports.yaml --smoke --baseline ${before.data.run_id}`);
  expect(mixed).toMatchObject({ code: 2, stderr: expect.stringContaining('baseline of the same kind') });
});

test('each pipeline has a comment of its own', async () => {
  const github = await gitHub();
  for (const [pipeline, text] of [
    ['a', 'one'],
    ['b', 'two'],
    ['a', 'three'],
  ])
    await publish(github.env, pipeline, text);
  expect(github.comments.map(({ body }) => body.split('\n')[1])).toEqual(['three', 'two']);
});

test("a person's copy of the comment is left alone", async () => {
  const github = await gitHub();
  await publish(github.env, 'reports', 'first');
  github.comments[0].user = { login: 'someone', type: 'User' };
  await publish(github.env, 'reports', 'second');
  expect(github.comments.map(({ body }) => body.split('\n')[1])).toEqual(['first', 'second']);
});

test('the pull request is found in the event, and a passing outage is waited out', async () => {
  const github = await gitHub();
  github.state.outages = 1;
  const event = join(folderWith({ 'event.json': { pull_request: { number: 7 } } }), 'event.json');
  expect(await publish({ ...github.env, GITHUB_REF: 'refs/heads/main', GITHUB_EVENT_PATH: event })).toMatch(
    /^Commented/,
  );
  expect(github.comments).toHaveLength(1);
});

test.each([
  [{ GITHUB_REF: 'refs/heads/main' }, 'not for a pull request'],
  [{ GITHUB_TOKEN: '' }, 'Set GITHUB_TOKEN'],
  [{ GITHUB_REPOSITORY: '' }, 'works in GitHub Actions'],
])('with %o it says why there is no comment', async (change, reason) => {
  const github = await gitHub();
  expect(await publish({ ...github.env, ...change })).toContain(reason);
  expect(github.requests).toEqual([]);
});

test('the token does not follow a link to another server', async () => {
  const other = await recorder();
  const api = await recorder(() => [200, [], { link: `<${other.url}/more>; rel="next"` }]);
  expect(await publish({ ...(await gitHub()).env, GITHUB_API_URL: api.url })).toContain('No comment was posted');
  expect(other.requests).toEqual([]);
});
