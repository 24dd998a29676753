// Times every command on small and large inputs. After `npm run build`:  npx jiti bench/commands.ts [GROUP...]
import '../tests/support/no-credentials.ts';
import { randomBytes } from 'node:crypto';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtFile } from '../lib/package.ts';
import { keys } from '../lib/store/layout.ts';
import { writeFiles } from '../tests/support/write-files.ts';
import { measure } from './measure.ts';

const START = 'start p.yaml --simulate';
const SENTENCE = 'The survey of the harbour went on through the winter. ';

let folder = '';

async function time(label: string, command: string | string[]): Promise<void> {
  const args = [builtFile('evalpipe.js'), ...(Array.isArray(command) ? command : command.split(' '))];
  const { seconds, peakMb } = await measure(args, folder, { CI: '' }, [0, 1]);
  if (label) console.log(`| ${label} | ${seconds.toFixed(2)} | ${peakMb?.toFixed(0) ?? ''} |`);
}

function writePipeline(cases: number, textOf: (at: number) => string, more: object = {}): void {
  const rows = Array.from({ length: cases }, (_, at) => JSON.stringify({ kind: `k${at % 7}`, text: textOf(at) }));
  const pipeline = {
    name: 'bench',
    dataset: { file: 'cases.jsonl' },
    generate: { prompts: { a: 'Summarize: {{text}}' }, models: ['claude-haiku-5-5'] },
    grade: [{ type: 'regex', value: '[0-8]\\D*$' }],
    aggregate: { group_by: ['kind'] },
    select: { min_pass_rate: 0.5 },
    ...more,
  };
  writeFiles(folder, { 'p.yaml': pipeline, 'cases.jsonl': rows.join('\n') });
}

const short = (at: number): string => `Sample ${at} of the harbour survey`;

const GROUPS: Record<string, () => Promise<void>> = {
  async reading() {
    await time('`--version`', '--version');
    await time('`--help`', '--help');
    writePipeline(50_000, short, {
      generate: { prompts: { a: 'Summarize: {{text}}', b: 'Shorten: {{text}}' }, models: ['claude-haiku-5-5'] },
    });
    await time('100,000 results: `check`', 'check p.yaml');
    await time('`start --simulate`', START);
    await time('the same again, all reused', START);
    for (const command of ['status', 'runs', 'resume', 'failures', 'compare previous latest', 'compare a b'])
      await time(`\`${command}\``, command);
    await time('`query`', ['query', 'SELECT prompt, status, count(*), sum(cost_usd) FROM results GROUP BY ALL']);
    for (const format of ['table', 'json', 'md', 'junit', 'csv', 'html'])
      await time(`\`report\` as ${format}`, `report --format ${format}`);
  },

  async long() {
    const judge = { type: 'judge', threshold: 4, criteria: { accuracy: 'Faithful.' } };
    writePipeline(2000, (at) => short(at) + SENTENCE.repeat(1110), { grade: [judge] });
    await time('2,000 judged articles of 60 KB', START);
    writePipeline(100, (at) => short(at) + SENTENCE.repeat(74_000));
    await time('100 cases of 4 MB', START);
  },

  async graders() {
    const graders = {
      equals: [{ value: 'x' }, SENTENCE],
      levenshtein: [{ value: SENTENCE.repeat(10) }, SENTENCE.repeat(10)],
      'rouge-n': [{ value: SENTENCE.repeat(10) }, SENTENCE.repeat(10)],
      'is-refusal': [{}, SENTENCE.repeat(10)],
      'contains-json': [{ value: { required: ['n'] } }, 'Here it is: {"n": N}'],
      'is-sql': [{}, 'SELECT a, count(*) FROM t JOIN u USING (id) WHERE n = N GROUP BY a'],
      'is-xml': [{}, '<a><b n="N">text</b></a>'],
      'is-python': [{}, 'def f(xs):\n    return [x * N for x in xs if x]\n'],
      javascript: [{ value: 'output.length > 3' }, SENTENCE],
      python: [{ value: 'len(output) > 3' }, SENTENCE],
    } as const;
    for (const [type, [options, output]] of Object.entries(graders)) {
      const rows = Array.from({ length: 10_000 }, (_, at) =>
        JSON.stringify({ at, output: output.replace(/\bN\b/, String(at)) }),
      );
      const pipeline = { name: 'bench', dataset: { file: 'cases.jsonl' }, grade: [{ type, ...options }] };
      writeFiles(folder, { 'p.yaml': pipeline, 'cases.jsonl': rows.join('\n') });
      await time(`10,000 given outputs, ${type}`, START);
    }
  },

  /** The old runs are copies of one small run, and the old replies are empty: only their number matters here. */
  async store() {
    const store = join(folder, '.evalpipe');
    writePipeline(200, short);
    await time('', START);
    writePipeline(2000, (at) => `First ${short(at)}`);
    await time('2,000 results in a new store', START);

    const [small = ''] = readdirSync(join(store, keys.runs)).sort();
    const record = readFileSync(join(store, keys.record(small)), 'utf8');
    for (let at = 0; at < 1000; at++) {
      const id = `20200101-${String(at).padStart(6, '0')}-000000`;
      cpSync(join(store, keys.run(small)), join(store, keys.run(id)), { recursive: true });
      writeFileSync(join(store, keys.record(id)), record.replaceAll(small, id));
    }
    for (let at = 0; at < 256; at++)
      mkdirSync(join(store, keys.replies, at.toString(16).padStart(2, '0')), { recursive: true });
    for (let at = 0; at < 1e6; at++) writeFileSync(join(store, keys.reply(randomBytes(16).toString('hex'))), '');

    writePipeline(2000, (at) => `Second ${short(at)}`);
    await time('the same beside 1,000 runs and a million replies', START);
    for (const command of ['runs', 'report', 'failures']) await time(`\`${command}\` there`, command);
    await time('`query` of all runs there', ['query', 'SELECT status, count(*) FROM results GROUP BY ALL']);
  },
};

console.log(`Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}\n\n| Work | Seconds | Peak MB |\n|---|---|---|`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS)) {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'evalpipe-bench-')));
  try {
    await GROUPS[name]?.();
  } finally {
    await time('', 'down');
    rmSync(folder, { recursive: true, force: true });
  }
}
