import { appendFile, readFile } from 'node:fs/promises';
import { messageOf } from '../errors.ts';
import { contentHash } from '../hash.ts';
import { GitHub, GitHubError } from './api.ts';

interface Comment {
  id: number;
  body?: string;
  user?: { login: string; type: string } | null;
}

interface Event {
  pull_request?: { number: number };
  issue?: { number: number; pull_request?: unknown };
}

/** Puts a report in the job summary and in the pipeline's one comment. It tells what it did, and never throws: the gate decides the job. */
export async function publishReport(
  pipeline: string,
  markdown: string,
  tell: (message: string) => void,
): Promise<void> {
  const { GITHUB_STEP_SUMMARY: summaryFile } = process.env;
  if (summaryFile) {
    await appendFile(summaryFile, `${markdown}\n`).catch((error) =>
      tell(`warning: The job summary was not written: ${messageOf(error)}`),
    );
  }
  tell(await comment(pipeline, markdown).catch((error) => `warning: No comment was posted. ${explain(error)}`));
}

async function comment(pipeline: string, markdown: string): Promise<string> {
  const { GITHUB_REPOSITORY: repository, GITHUB_API_URL: url = 'https://api.github.com' } = process.env;
  if (!repository)
    throw new Error('--comment works in GitHub Actions. Elsewhere, post what `report --format md` prints.');
  const number = await pullRequestNumber();
  if (!number) return 'This job is not for a pull request, so there is no comment to post.';
  const token = process.env.GITHUB_TOKEN || process.env.GH_TOKEN;
  if (!token) throw new Error("Set GITHUB_TOKEN in the step's `env`, from `github.token`.");

  const github = new GitHub(url.replace(/\/$/, ''), token);
  const marker = `<!-- evalpipe ${contentHash(pipeline).slice(0, 12)} -->`;
  const body = `${marker}\n${markdown}`;
  const comments = `/repos/${repository}/issues/${number}/comments`;
  for await (const found of github.list<Comment>(comments)) {
    if (!found.body?.startsWith(marker) || !(await isOurs(github, found))) continue;
    await github.call('PATCH', `/repos/${repository}/issues/comments/${found.id}`, { body });
    return `Updated the comment on pull request ${number}.`;
  }
  await github.call('POST', comments, { body });
  return `Commented on pull request ${number}.`;
}

/** Anyone can paste the marker, and could then edit the verdict. Only a person's token can say whose it is. */
async function isOurs(github: GitHub, { user }: Comment): Promise<boolean> {
  if (user?.type !== 'User') return true;
  const me = await github.call<{ login: string }>('GET', '/user').catch(() => undefined);
  return me?.login === user.login;
}

async function pullRequestNumber(): Promise<number | undefined> {
  const { GITHUB_EVENT_PATH: eventFile, GITHUB_REF: ref = '' } = process.env;
  const { pull_request, issue }: Event = eventFile ? JSON.parse(await readFile(eventFile, 'utf8')) : {};
  const number = pull_request?.number ?? (issue?.pull_request ? issue.number : /^refs\/pull\/(\d+)\//.exec(ref)?.[1]);
  return Number(number) || undefined;
}

function explain(error: unknown): string {
  if (!(error instanceof GitHubError) || ![403, 404].includes(error.status) || /rate limit/i.test(error.message))
    return messageOf(error);
  return `${error.message}. The token is read-only, as it is for a pull request from a fork, or the workflow lacks \`pull-requests: write\`. The gate still decides.`;
}
