import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { load, SONNET } from '../pipeline/support.ts';
import { project } from '../support/cli.ts';
import { blocks } from './pages.ts';

/** What the examples refer to. */
const FILES = {
  'cases.csv': `id,ticket,team,article,topic,audience,report,risk,limit
memo-01,Charged twice,billing,The moon pulls the sea.,earth,children,All is well.,none,50
audit-07,No parcel,shipping,Bees dance.,life,children,We are late.,schedule,50
`,
  'guided.txt': 'Summarize for a child: {{article}}',
  'prompts.py': 'def build(article):\n    return article\n',
  'app.py': 'def call_api(prompt):\n    return prompt\n',
  'check.py': blocks('python')[0].text,
};

const BASE = {
  dataset: { file: 'cases.csv' },
  generate: { prompts: { guided: 'file://guided.txt' }, models: [SONNET] },
  grade: [{ type: 'python', value: 'file://check.py' }],
  select: { min_pass_rate: 0.9 },
};

const examples = blocks('yaml').map(({ page, text }) => {
  const written = parse(text);
  const part = Array.isArray(written) ? { grade: written } : written;
  return { page, keys: Object.keys(part).join(', '), part, text };
});

test.each(examples)('the YAML for $keys in $page loads', async ({ part }) => {
  const pipeline = { ...BASE, ...part, generate: { ...BASE.generate, ...part.generate } };
  const { ids, warnings } = await load({ 'p.yaml': pipeline, ...FILES }, { smoke: 'smoke' in part });
  expect(ids).toEqual(['memo-01', 'audit-07']);
  expect(warnings).toEqual([]);
});

test('the whole pipelines, and the example of a hook, run to a verdict', async () => {
  const { json, write } = project(FILES);
  const whole = examples.filter(({ part }) => part.dataset && part.grade).map(({ part }) => part);
  expect(whole.length).toBeGreaterThan(0);
  for (const pipeline of whole) {
    write({ 'p.yaml': { ...pipeline, grade: [...pipeline.grade, ...BASE.grade] } });
    const { status, candidates } = (await json('start p.yaml --simulate')).data;
    expect(status).toBe('complete');
    expect(candidates.map(({ passed, failed }) => passed + failed)).toEqual([2, 2, 2, 2]);
    expect(candidates.map(({ errors }) => errors)).toEqual([0, 0, 0, 0]);
  }
});
