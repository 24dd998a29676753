// Times the viewer in Chromium on a run of 100,000 results and on one with 2 MB outputs.
// Usage: node bench/viewer.js [FOLDER]. Runs already in FOLDER are used again.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import which from 'which';

const CLI = fileURLToPath(new URL('../dist/evalpipe.js', import.meta.url));
const ROUNDS = 5;
const SENTENCE = 'The tide comes in twice a day, and the harbour fills with boats. ';
const WORKLOADS = {
  '100,000 results': { cases: 25_000, models: ['claude-haiku-5-5', 'claude-sonnet-5-6'], outputBytes: 400 },
  '100 outputs of 2 MB': { cases: 50, models: [{ id: 'verbose', max_tokens: 600_000 }], outputBytes: 2_000_000 },
};
const STEPS = {
  'open the decision': '',
  'open the grid': 'grid',
  'filter by status': 'grid?status=fail',
  'filter by grader and kind': `grid?grader=contains&kind=${encodeURIComponent('{"topic":"t3"}')}`,
  'filter to disagreements': 'grid?disagree=yes',
  'search the text': 'grid?text=WRONG',
  'open a result': 'grid?text=WRONG&case=c7&of=0',
  'open the failures': 'failures',
  'compare two candidates': 'compare',
};

const evalpipe = (cwd, ...args) =>
  execFileSync(process.execPath, [CLI, ...args, '--store', 'store'], {
    cwd,
    env: { ...process.env, EVALPIPE_IDLE_MINUTES: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });

function makeRun(folder, { cases, models, outputBytes }) {
  const reply = (ending) => ({
    reply: `${SENTENCE.repeat(outputBytes / SENTENCE.length)}${ending}`,
    stop_reason: 'end_turn',
    usage: { input_tokens: 100, output_tokens: 100 },
  });
  const caseOf = (_, at) => JSON.stringify({ id: `c${at}`, topic: `t${at % 7}`, text: `${SENTENCE.repeat(4)}${at}!` });
  const pipeline = {
    name: 'bench',
    dataset: { file: 'cases.jsonl' },
    generate: { prompts: { plain: 'Plain: {{text}}', careful: 'Careful: {{text}}' }, models },
    grade: [
      { type: 'contains', value: 'right' },
      { type: 'not-contains', value: 'sorry' },
    ],
    aggregate: { group_by: ['topic'] },
    prices: { verbose: { input: 1, output: 5 } },
    select: { min_pass_rate: 0.95 },
    simulate: [{ contains: ['Plain', '7!'], ...reply('wrong') }, reply('right')],
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'cases.jsonl'), Array.from({ length: cases }, caseOf).join('\n'));
  writeFileSync(join(folder, 'pipeline.yaml'), JSON.stringify(pipeline));
  evalpipe(folder, 'start', 'pipeline.yaml', '--simulate');
}

/** Until the view is painted with nothing left to fetch. */
async function timeToShow(page, url) {
  const startedMs = performance.now();
  await page.goto(url);
  await page.evaluate(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    await frame();
    do await frame();
    while (!document.querySelector('.tabs') || document.querySelector('[aria-busy=true], .loading'));
    await frame();
    if (document.querySelector('[role=alert], .empty')) throw new Error(document.querySelector('main').textContent);
  });
  return performance.now() - startedMs;
}

/** Each round has a new server and a new tab, so that nothing is cached but by the system. */
async function timeRound(browser, folder) {
  const [{ run_id: runId }] = JSON.parse(evalpipe(folder, 'runs', '--json'));
  const server = spawn(process.execPath, [CLI, 'view', runId, '--port', '0', '--store', 'store'], { cwd: folder });
  try {
    const url = String(await once(server.stdout, 'data')).trim();
    const page = await browser.newPage();
    const times = {};
    for (const [step, path] of Object.entries(STEPS)) times[step] = await timeToShow(page, `${url}/${path}`);
    await page.close();
    return times;
  } finally {
    server.kill();
  }
}

const root = process.argv[2] ?? mkdtempSync(join(tmpdir(), 'evalpipe-bench-'));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? which.sync('chromium') });
for (const [name, workload] of Object.entries(WORKLOADS)) {
  const folder = join(root, `${workload.cases}-cases`);
  if (!existsSync(join(folder, 'store'))) makeRun(folder, workload);
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await timeRound(browser, folder));
  console.log(`\n${name}: median and worst of ${ROUNDS}, in ms`);
  for (const step of Object.keys(STEPS)) {
    const times = rounds.map((round) => Math.round(round[step])).sort((a, b) => a - b);
    console.log(`${step.padEnd(28)}${`${times[ROUNDS >> 1]}`.padStart(6)}${`${times.at(-1)}`.padStart(6)}`);
  }

  const [file, startedMs] = [join(folder, 'report.html'), performance.now()];
  evalpipe(folder, 'report', '--output', file);
  const writingS = (performance.now() - startedMs) / 1000;
  const openingMs = await timeToShow(await browser.newPage(), pathToFileURL(file).href);
  const megabytes = (statSync(file).size / 1e6).toFixed(1);
  console.log(
    `HTML report: ${megabytes} MB, written in ${writingS.toFixed(1)} s, opened in ${Math.round(openingMs)} ms`,
  );
}
await browser.close();
console.log(`\nThe runs are in ${root}.`);
