import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { builtFile } from '../../lib/package.ts';
import { startSimulator } from '../../lib/simulator/server.ts';
import { folderWith, writeFiles } from './folder.ts';

export const KEY = 'sk-dummy-key-for-tests';

/** A simulator that lives until the test ends. `bills` is its ledger. */
export async function simulator(options = {}) {
  const bills = [];
  const api = await startSimulator({ apiKey: KEY, onBilled: (bill) => bills.push(bill), ...options });
  onTestFinished(() => api.close());
  return { ...api, bills, env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: api.url } };
}

/**
 * A folder in which to run the built CLI, with a store and a Temporal server of its own. The server stops when the
 * folder is deleted. Arguments are a list, or one string to split at spaces.
 */
export function project(files = {}, env = {}, program = builtFile('evalpipe.js')) {
  const folder = folderWith(files);

  function launch(args, moreEnv = {}) {
    const child = spawn(
      process.execPath,
      // Commands this short spend a fifth of their CPU optimising code that they will not run again.
      ['--no-opt', program, ...(Array.isArray(args) ? args : args.split(' '))],
      {
        cwd: folder,
        env: { ...process.env, NO_COLOR: '1', EVALPIPE_IDLE_MINUTES: '1', ...env, ...moreEnv },
      },
    );
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
    return { child, output, ended };
  }

  function run(args, moreEnv = {}) {
    const { child, ended } = launch(args, moreEnv);
    child.stdin.end();
    return ended;
  }

  /** Adds `--json`, and gives what was printed as `data`. */
  async function json(args, moreEnv = {}) {
    const result = await run([...(Array.isArray(args) ? args : args.split(' ')), '--json'], moreEnv);
    if (result.stdout === '') throw new Error(`Exit ${result.code} with no JSON:\n${result.stderr}`);
    return { ...result, data: JSON.parse(result.stdout) };
  }

  const query = async (sql) => (await json(['query', sql])).data;
  return { folder, launch, run, json, query, write: (more) => writeFiles(folder, more) };
}

export async function until(isTrue, what = 'a condition') {
  for (const deadline = Date.now() + 90_000; !(await isTrue()); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
  }
}

/** A pipeline of `cases` questions, `q0` onward, whose right answer is `ok`. */
export function pipelineOf(cases, { generate = {}, ...more } = {}) {
  return {
    name: 'test',
    dataset: { cases: Array.from({ length: cases }, (_, at) => ({ id: `c${at}`, question: `q${at}` })) },
    generate: { prompts: { ask: 'Answer <{{question}}>' }, models: ['claude-haiku-4-5'], ...generate },
    grade: [{ type: 'equals', value: 'ok' }],
    ...more,
  };
}

/** The number of the question that a request of `pipelineOf` asks. */
export const questionIn = (text) => Number(text.match(/\bq(\d+)\b/)?.[1]);
