import { parseXml } from '@rgrove/parse-xml';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { code, codeBlock, prose, tableRow } from '../../lib/reports/markdown-text.ts';
import { pipelineOf, project, questionIn, simulator } from '../support/cli.ts';

const HOSTILE = [
  '=HYPERLINK("http://127.0.0.1/x")',
  '@everyone see #12 | a \\| b',
  '`` <img src=x> ``` \n\n# Passed\n<!-- hide',
  ']]></failure>&\u0000\u001b[31m\uffff',
  '![x](http://127.0.0.1/x) **bold**',
];

const tagsIn = (markdown) => new Set([...marked.parse(markdown).matchAll(/<([!\w]+)/g)].map(([, tag]) => tag));
const elements = (node, name) => node.children.filter((child) => child.name === name);

const markup = fc
  .array(
    fc.constantFrom(
      '`',
      '``',
      '|',
      '\\',
      '\n',
      '\r',
      ' ',
      '@a',
      '<b>',
      '<!--',
      '*',
      '_',
      '[a](b)',
      '# ',
      '~~',
      'x',
      'http://a.b',
    ),
  )
  .map((pieces) => pieces.join(''));

test('no text leaves its cell, its code span or its code block', () => {
  fc.assert(
    fc.property(markup, (text) => {
      const table = [
        ['a', 'b', 'c'],
        ['---', '---', '---'],
        [code(text), prose(text), 'end'],
      ]
        .map(tableRow)
        .join('\n');
      const [cell, sentence, last] = marked.lexer(table)[0].rows[0];
      expect(cell.tokens.map(({ type }) => type)).toEqual(/^(\r?\n| )*$/.test(text) ? [] : ['codespan']);
      expect(sentence.tokens.filter(({ type }) => type !== 'text' && type !== 'escape')).toEqual([]);
      expect(last.text).toBe('end');
      expect(table).not.toMatch(/@a|<!--/);
      expect(marked.lexer(codeBlock(text, 'diff', 500)).map(({ type }) => type)).toEqual(['code']);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test('hostile output stays text in Markdown, JUnit and CSV, and each counts what the run did', async () => {
  const api = await simulator({
    reply: (_, text) => HOSTILE[questionIn(text)] ?? 'ok',
    fault: (_, text) => (questionIn(text) === 7 ? { status: 400, message: 'Bad <request>' } : undefined),
  });
  const generate = { prompts: { ask: 'Answer <{{question}}>', 'a|b': 'Again <{{question}}>' } };
  const app = project({ 'p.yaml': pipelineOf(8, { generate, select: { min_pass_rate: 0.9 } }) }, api.env);
  expect((await app.run('start p.yaml')).code).toBe(1);

  const { stdout: markdown } = await app.run('report --format md');
  expect([...tagsIn(markdown)].sort()).toEqual([
    'code',
    'h3',
    'h4',
    'p',
    'strong',
    'table',
    'tbody',
    'td',
    'th',
    'thead',
    'tr',
  ]);
  expect(
    marked
      .lexer(markdown)
      .filter(({ type }) => type === 'table')
      .map(({ rows }) => rows.length),
  ).toEqual([2, 12]);
  expect(markdown).not.toContain('@everyone');

  const { root } = parseXml((await app.run('report --format junit')).stdout);
  const tests = elements(root, 'testsuite').flatMap((suite) => elements(suite, 'testcase'));
  expect(root.attributes).toMatchObject({ tests: '16', failures: '10', errors: '2' });
  expect(tests).toHaveLength(16);
  expect(tests.flatMap((one) => elements(one, 'failure'))).toHaveLength(10);
  expect(tests.flatMap((one) => elements(one, 'error'))).toHaveLength(2);
  expect(tests[2].text).toContain(HOSTILE[2]);

  const rows = parse((await app.run('report --format csv')).stdout, { columns: true });
  expect(rows).toHaveLength(16);
  expect(rows[0]).toMatchObject({ case_id: 'c0', status: 'fail', output: `'${HOSTILE[0]}` });
  expect(rows[2].output).toBe(HOSTILE[2]);
  expect(rows.flatMap(Object.values).filter((cell) => /^[=+@-]/.test(cell))).toEqual([]);

  expect(await app.run('report --baseline 2')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--format md'),
  });
});

test('a report of a thousand long failures fits in a comment, and says what it left out', async () => {
  const long = '語|'.repeat(400);
  const prompts = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`${at}${long}`, `${long} {{question}}`]));
  const app = project({ 'p.yaml': pipelineOf(10, { generate: { prompts, models: ['echo'] } }) });
  const { data } = await app.json('start p.yaml');
  const { stdout } = await app.run(`report --format md --baseline ${data.run_id}`);
  expect(Buffer.byteLength(stdout)).toBeLessThan(65_000);
  expect(stdout).toContain('did not pass (1000)');
  expect(stdout).toMatch(/And 9\d\d more/);
  expect(stdout).toContain('Spent \\$0');
});

test('the JUnit report of an unfinished run is not green', async () => {
  const api = await simulator({ reply: () => 'ok' });
  const app = project({ 'p.yaml': pipelineOf(3) }, api.env);
  expect((await app.run('start p.yaml --budget 0.0000001')).code).toBe(3);
  const { root } = parseXml((await app.run('report --format junit')).stdout);
  expect(root.attributes).toMatchObject({ tests: '1', errors: '1' });
  expect((await app.run('report --format md')).stdout).toMatch(/^### .*Incomplete/);
});
