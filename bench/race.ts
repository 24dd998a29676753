// Times evalpipe and promptfoo on the same files. run.js starts this, with promptfoo's program as the first argument.
import '../tests/support/no-credentials.ts';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtFile } from '../lib/package.ts';
import type { SimulatorOptions } from '../lib/simulator/options.ts';
import { startSimulator } from '../lib/simulator/server.ts';
import { writeFiles } from '../tests/support/write-files.ts';
import { type Measurement, measure, median } from './measure.ts';
import { JUDGE, WORKLOADS, type Workload } from './workloads.ts';

const [peer = '', ...names] = process.argv.slice(2);

const QUIET_PEER = { PROMPTFOO_DISABLE_TELEMETRY: '1', PROMPTFOO_DISABLE_UPDATE: '1', PROMPTFOO_DISABLE_SHARING: '1' };

/** Each output differs, so that no judge call can be reused. Each tool gets a verdict in the form that it asks for. */
const reply: SimulatorOptions['reply'] = ({ model, output_config }, text) => {
  if (model !== JUDGE) return `Little is recorded. ${text}`;
  const isEvalpipe = Boolean(output_config?.format);
  return {
    reply: isEvalpipe
      ? { explanation: 'On topic.', cannot_tell: false, pass: true }
      : { reason: 'On topic.', pass: true, score: 1 },
  };
};

type Trial = Measurement & { throttled: number };

/** In a new folder, against a new simulator. Both tools exit 0 only if every result passed. */
async function trial(workload: Workload, args: string[], { warm = false } = {}): Promise<Trial> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'evalpipe-bench-')));
  const api = await startSimulator({ reply, ...workload.api?.() });
  const env = {
    ...QUIET_PEER,
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: api.url,
    PROMPTFOO_CONFIG_DIR: join(folder, 'peer'),
    CI: '',
  };
  try {
    writeFiles(folder, workload.files());
    if (warm)
      await measure([...args, '--simulate'], folder, env, [0, 1]).then(
        () => new Promise((done) => setTimeout(done, 2000)),
      );
    const measured = await measure(args, folder, env);
    const expected = workload.results * workload.callsPerResult;
    if (api.model.billedCalls !== expected)
      throw new Error(`${api.model.billedCalls} calls were billed, not ${expected}.`);
    return { ...measured, throttled: api.messages.counts.throttled };
  } finally {
    await measure([builtFile('evalpipe.js'), 'down'], folder, {});
    await api.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

async function repeated(rounds: number, run: () => Promise<Trial>): Promise<Trial> {
  const trials: Trial[] = [];
  while (trials.length < rounds) trials.push(await run());
  return median(trials);
}

function show(
  work: string,
  tool: string,
  { results }: Workload,
  { seconds, peakMb, throttled }: Trial,
  ours?: Trial,
): void {
  const ratio = ours ? `${(seconds / ours.seconds).toFixed(1)}x` : '';
  const cells = [work, tool, seconds.toFixed(2), (results / seconds).toFixed(0), peakMb?.toFixed(0), throttled, ratio];
  console.log(`| ${cells.join(' | ')} |`);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}\n`);
console.log(
  '| Work | Tool | Seconds | Results a second | Peak MB | 429s | evalpipe is faster by |\n|---|---|---|---|---|---|---|',
);
for (const [name, workload] of Object.entries(WORKLOADS)) {
  if (names.length > 0 && !names.includes(name)) continue;
  const start = [builtFile('evalpipe.js'), 'start', 'promptfooconfig.yaml'];
  const ours = await repeated(workload.rounds ?? (name === 'large' ? 1 : 3), () => trial(workload, start));
  show(name, 'evalpipe', workload, ours);
  if (workload.rounds)
    show(
      name,
      'evalpipe, warm server',
      workload,
      await repeated(workload.rounds, () => trial(workload, start, { warm: true })),
    );

  for (const jobs of peer ? workload.peerJobs : []) {
    const args = [peer, 'eval', '--no-table', '--no-progress-bar', '-j', String(jobs)];
    await repeated(workload.rounds ?? 1, () => trial(workload, args)).then(
      (theirs) => show(name, `promptfoo -j ${jobs}`, workload, theirs, ours),
      (error) => console.log(`| ${name} | promptfoo -j ${jobs} | failed: ${error.message.split('\n')[0]} |`),
    );
  }
}
