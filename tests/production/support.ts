import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { readBody, sendJson, serveOnLoopback } from '../../lib/http.ts';

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const verdict = (pass, explanation = pass ? 'Fine.' : 'Wrong.') => ({
  reply: { explanation, cannot_tell: false, pass },
});

/** The files of the reports example, to put in a project. */
export function reportsExample() {
  const names = [
    'reports.yaml',
    ...['after.txt', 'before.txt', 'cases.jsonl', 'replies.yaml'].map((name) => `reports/${name}`),
  ];
  return Object.fromEntries(names.map((name) => [name, readFileSync(join('pipelines', name), 'utf8')]));
}

export function filesHolding(folder, text) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));
}

/** A server that keeps each request, and answers it with `answer`'s status, body and headers. */
export async function recorder(answer = () => [204]) {
  const requests = [];
  const server = await serveOnLoopback(async (request, response) => {
    const text = await readBody(request);
    const seen = {
      method: request.method,
      path: request.url,
      headers: request.headers,
      body: text && JSON.parse(text),
    };
    requests.push(seen);
    const [status, body, headers] = answer(seen);
    if (body === undefined) response.writeHead(status).end();
    else sendJson(response, status, body, headers);
  });
  onTestFinished(() => server.close());
  return { url: server.url, requests };
}

/** The comments of pull request 7, paged as GitHub pages them. */
export async function gitHub(comments = []) {
  const state = { isReadOnly: false, outages: 0 };
  const server = await recorder(({ method, path, body, headers }) => {
    const { pathname, searchParams } = new URL(path, server.url);
    if (headers.authorization !== 'Bearer dummy-token') return [401, { message: 'Bad credentials' }];
    if (state.outages-- > 0) return [502, { message: 'Bad gateway' }];
    if (pathname === '/user' || (method !== 'GET' && state.isReadOnly))
      return [403, { message: 'Resource not accessible by integration' }];
    if (method === 'PATCH') {
      const found = comments.find(({ id }) => pathname === `/repos/acme/app/issues/comments/${id}`);
      return [200, Object.assign(found, body)];
    }
    if (pathname !== '/repos/acme/app/issues/7/comments') return [404, { message: 'Not Found' }];
    if (method === 'POST') {
      comments.push({ id: comments.length + 1, user: { login: 'github-actions[bot]', type: 'Bot' }, ...body });
      return [201, comments.at(-1)];
    }
    const [page, size] = [Number(searchParams.get('page') ?? 1), Number(searchParams.get('per_page') ?? 30)];
    const link = `<${server.url}${pathname}?per_page=${size}&page=${page + 1}>; rel="next"`;
    return [200, comments.slice((page - 1) * size, page * size), page * size < comments.length ? { link } : {}];
  });
  const env = {
    GITHUB_API_URL: server.url,
    GITHUB_TOKEN: 'dummy-token',
    GITHUB_REPOSITORY: 'acme/app',
    GITHUB_REF: 'refs/pull/7/merge',
  };
  return { ...server, comments, state, env };
}
