import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect } from 'vitest';
import { builtFile } from '../../lib/package.ts';
import { project, until } from '../support/cli.ts';
import { writeFiles } from '../support/folder.ts';

export const idsOf = (...numbers) => numbers.map((at) => `c${at}`);

/**
 * 30 cases, `easy` up to c19 and `hard` after. `plain` gets c20 to c26 wrong, is cut off on c27, and is impolite on c3.
 * `careful` gets only c5 wrong. The judge marks every answer 5, but those with "wrong" in them 2.
 */
export function quiz(more = {}) {
  const answer = (prompt, at, reply) => ({ contains: [prompt, `<q${at}>`], reply });
  const judge = (contains, score, explanation) => ({
    model: 'opus',
    contains,
    reply: { explanation, cannot_tell: false, marks: { sense: score } },
  });
  return {
    name: 'quiz',
    dataset: {
      cases: Array.from({ length: 30 }, (_, at) => ({
        id: `c${at}`,
        question: `q${at}`,
        level: at < 20 ? 'easy' : 'hard',
      })),
    },
    generate: {
      system: 'Be brief.',
      prompts: { plain: 'Plain <{{question}}>', careful: 'Careful <{{question}}>' },
      models: ['claude-haiku-4-5'],
    },
    grade: [
      { type: 'contains', name: 'correct', value: 'right' },
      { type: 'not-contains', name: 'polite', value: 'fool' },
      {
        type: 'judge',
        name: 'quality',
        model: 'claude-opus-5-6',
        scale: [1, 5],
        criteria: { sense: 'It is sensible.' },
      },
    ],
    aggregate: { group_by: ['level'] },
    select: { min_pass_rate: 0.9 },
    simulate: [
      judge('Quite wrong', 2, 'It misses the point.'),
      judge([], 5, 'It is sound.'),
      ...[20, 21, 22, 23, 24, 25, 26].map((at) => answer('Plain', at, 'Quite wrong')),
      { ...answer('Plain', 27, 'It is'), stop_reason: 'max_tokens' },
      answer('Plain', 3, 'right, you fool'),
      answer('Careful', 5, 'Quite wrong (100%_Écru.*)'),
      { reply: 'right' },
    ],
    ...more,
  };
}

/** Runs a pipeline once for a whole test file. Returns a way to get a project with its own copy of the store. */
export function ranOnce(pipeline) {
  const folder = mkdtempSync(join(tmpdir(), 'evalpipe-test-'));
  let summary = null;
  beforeAll(async () => {
    writeFiles(folder, { 'p.yaml': pipeline });
    const args = [builtFile('evalpipe.js'), 'start', 'p.yaml', '--simulate', '--json'];
    const env = { ...process.env, EVALPIPE_IDLE_MINUTES: '0' };
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd: folder, env }).catch((e) => e);
    expect(stdout, stderr).not.toBe('');
    summary = JSON.parse(stdout);
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

  return () => {
    const copy = project({ 'p.yaml': pipeline });
    cpSync(join(folder, '.evalpipe/runs'), join(copy.folder, '.evalpipe/runs'), { recursive: true });
    return { ...copy, summary, runId: summary.run_id };
  };
}

/** Starts `evalpipe view` until the test ends. */
export async function serve({ launch }, args = '') {
  const { output, ...server } = launch(`view --port 0 ${args}`.trim());
  await until(() => output.stdout.includes('\n') || server.child.exitCode !== null, 'the viewer');
  expect(output.stdout, output.stderr).toMatch(/^http:\/\/127\.0\.0\.1:\d+\//);
  return { ...server, url: output.stdout.trim() };
}

/** Writes the HTML report, and gives its address. */
export async function exported({ run, folder }, args = '') {
  const { code, stderr } = await run(`report --output report.html ${args}`.trim());
  expect(code, stderr).toBe(0);
  return pathToFileURL(join(folder, 'report.html')).href;
}

export async function ask(url, topic, query = {}) {
  const response = await fetch(new URL(`/api/${topic}?${new URLSearchParams({ query: JSON.stringify(query) })}`, url));
  return { status: response.status, body: await response.json() };
}
