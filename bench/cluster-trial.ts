import { type ChildProcess, type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { builtFile } from '../lib/package.ts';
import type { SimulatorOptions } from '../lib/simulator/options.ts';
import { startSimulator } from '../lib/simulator/server.ts';

export interface Trial {
  results: number;
  workers: number;
  concurrency?: number;
  /** Without it the outputs come with the cases, and no call is made. */
  api?: SimulatorOptions;
  env?: Record<string, string>;
  /** For `start`. */
  flags?: string[];
}

interface Measured {
  runId: string;
  /** Of the whole `start` command, with the workers already up. */
  seconds: number;
  calls: number;
  throttled: number;
  peakMb: Record<string, number>;
}

const GENERATE = { prompts: { ask: 'Answer {{question}}' }, models: ['claude-haiku-4-5'] };

const PIPELINE = {
  name: 'bench',
  dataset: { file: 'cases.csv' },
  grade: [{ type: 'equals', value: 'ok' }],
};

/** Runs the built CLI on a cluster with a fresh store: one case, and at most one call, for each result. */
export async function runTrial(cluster: { env: Record<string, string> }, trial: Trial): Promise<Measured> {
  const root = mkdtempSync(join(tmpdir(), 'evalpipe-bench-'));
  const api = await startSimulator({ reply: () => 'ok', ...trial.api });
  const env = {
    ...process.env,
    ...cluster.env,
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: api.url,
    EVALPIPE_STORE: join(root, 'store'),
    EVALPIPE_TASK_QUEUE: randomUUID(),
    ...trial.env,
  };
  const children = new Map<string, ChildProcess>();
  const launch = (name: string, args: string[]): ChildProcessWithoutNullStreams => {
    const cwd = join(root, name);
    mkdirSync(cwd);
    const child = spawn(process.execPath, [builtFile('evalpipe.js'), ...args], {
      cwd,
      env: { ...env, XDG_CACHE_HOME: cwd },
    });
    children.set(name, child);
    return child;
  };
  const peakMb: Record<string, number> = {};
  const sampling = setInterval(() => void sampleMemory(children, peakMb).catch(() => {}), 1000);

  try {
    const questions = Array.from({ length: trial.results }, (_, at) => `q${at}${trial.api ? '' : ',ok'}\n`);
    writeFileSync(join(root, 'cases.csv'), `question${trial.api ? '' : ',output'}\n${questions.join('')}`);
    writeFileSync(join(root, 'bench.yaml'), JSON.stringify({ ...PIPELINE, generate: trial.api && GENERATE }));
    for (let at = 1; at <= trial.workers; at++) {
      const cap = trial.concurrency ? ['--concurrency', String(trial.concurrency)] : [];
      await once(launch(`worker ${at}`, ['worker', ...cap]).stderr.resume(), 'data');
    }

    const startedAt = performance.now();
    const start = launch('start', ['start', '../bench.yaml', '--json', ...(trial.flags ?? [])]);
    start.stderr.pipe(process.stderr);
    const [printed] = await Promise.all([text(start.stdout), once(start, 'exit')]);
    const seconds = Math.round(performance.now() - startedAt) / 1000;
    const { run_id: runId, candidates } = JSON.parse(printed);
    if (candidates[0].passed !== trial.results) throw new Error(`Only ${candidates[0].passed} results passed.`);
    const { requests, throttled } = api.messages.counts;
    return { runId, seconds, calls: requests - throttled, throttled, peakMb };
  } finally {
    clearInterval(sampling);
    for (const child of children.values()) child.kill('SIGKILL');
    await api.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function sampleMemory(children: Map<string, ChildProcess>, peakMb: Record<string, number>): Promise<void> {
  for (const [name, { pid }] of children) {
    const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', String(pid)]);
    peakMb[name] = Math.max(peakMb[name] ?? 0, Math.round(Number(stdout) / 1024));
  }
}
