// The figures in docs/scale.md. After `npm run build`:  npx jiti bench/monitor.ts [RECORDS...]
import '../tests/support/no-credentials.ts';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Database } from '../lib/duckdb.ts';
import { builtFile } from '../lib/package.ts';

const PIPELINE = { monitor: { grade: [{ type: 'is-json' }] } };
const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [50_000, 1_000_000, 5_000_000];
const folder = mkdtempSync(join(tmpdir(), 'evalpipe-bench-'));
writeFileSync(join(folder, 'pipeline.yaml'), JSON.stringify(PIPELINE));

async function writeTraffic(path: string, records: number): Promise<void> {
  const database = await Database.open();
  await database.rows(`COPY (
    SELECT 'status' AS type, 'Report ' || i || '. ' || repeat(md5(i::VARCHAR) || ' ', 6) AS report,
      '{"owner": "Retail", "deadline": null}' AS output
    FROM range(${records}) numbers(i)) TO '${path}'`);
  database.close();
}

/** The whole command, from Temporal's start to the report, with a code grader so that the sampling is what grows. */
function measure(path: string): Record<string, number> {
  const args = [
    '--import',
    REPORT_USAGE,
    builtFile('evalpipe.js'),
    'monitor',
    'pipeline.yaml',
    '--traffic',
    path,
    '--json',
  ];
  const env = { ...process.env, EVALPIPE_IDLE_MINUTES: '0' };
  const startedAt = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  const { records, sampled } = JSON.parse(stdout);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split('\n').at(-1) ?? '');
  return {
    records,
    sampled,
    fileMb: Math.round(statSync(path).size / 1e6),
    seconds: Math.round((performance.now() - startedAt) / 100) / 10,
    cpuSeconds: Math.round((userCPUTime + systemCPUTime) / 1e5) / 10,
    peakMb: Math.round(maxRSS / 1000),
  };
}

try {
  for (const format of ['jsonl', 'csv', 'parquet']) {
    for (const records of sizes) {
      const path = join(folder, `traffic.${format}`);
      await writeTraffic(path, records);
      console.log(JSON.stringify({ format, ...measure(path), cores: cpus().length, load: loadavg()[0] }));
      rmSync(path);
    }
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
