import { setTimeout as sleep } from 'node:timers/promises';
import { fetchOnlyFrom } from '../claude/transport.ts';

const TIMEOUT_MS = 15_000;
const ATTEMPTS = 3;

export class GitHubError extends Error {
  override name = 'GitHubError';

  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(`GitHub answered ${status}${detail && ` (${detail})`}`);
  }
}

/** GitHub's REST API. The token goes to one origin only, whatever a reply links to. */
export class GitHub {
  private readonly fetch: typeof fetch;

  constructor(
    private readonly url: string,
    private readonly token: string,
  ) {
    this.fetch = fetchOnlyFrom(url);
  }

  async call<T>(method: string, path: string, body?: unknown): Promise<T> {
    return (await this.send(method, this.url + path, body)).json() as Promise<T>;
  }

  async *list<T>(path: string): AsyncGenerator<T> {
    let url: string | undefined = `${this.url}${path}?per_page=100`;
    while (url) {
      const response = await this.send('GET', url);
      yield* (await response.json()) as T[];
      url = /<([^>]+)>;\s*rel="next"/.exec(response.headers.get('link') ?? '')?.[1];
    }
  }

  private async send(method: string, url: string, body?: unknown, attempt = 1): Promise<Response> {
    const response = await this.fetch(url, {
      method,
      headers: {
        accept: 'application/vnd.github+json',
        authorization: `Bearer ${this.token}`,
        'content-type': 'application/json',
        'user-agent': 'evalpipe',
      },
      body: body === undefined ? undefined : JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return response;
    const reply = (await response.json().catch(() => null)) as { message?: string } | null;
    // A POST that failed may have been carried out, and a second would make a second comment.
    if (response.status < 500 || method === 'POST' || attempt === ATTEMPTS)
      throw new GitHubError(response.status, reply?.message ?? '');
    await sleep(500 * attempt);
    return this.send(method, url, body, attempt + 1);
  }
}
