import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from '../support/cli.ts';
import { setEnv } from '../support/env.ts';
import { config, HAIKU, load, refusal, SONNET } from './support.ts';

const claude = (settings, more = {}) => ({ providers: [{ id: `anthropic:${HAIKU}`, config: settings, ...more }] });
const valuesOf = ({ graders }) => graders.map(({ options }) => options.value);
const contains = (value) => ({ type: 'contains', value });

test('every candidate must pass every case, and the config’s repeats and reports are kept', async () => {
  const outputPath = ['out/r.json', 'r.yaml'];
  const { plan, folder, warnings } = await load(config({ evaluateOptions: { repeat: 3, delay: 5 }, outputPath }));
  expect(plan).toMatchObject({ repeats: 3, gate: { minPassRate: 1, needs: 'every' } });
  expect(plan.reportFiles).toEqual([join(folder, 'out/r.json')]);
  expect(warnings).toEqual([expect.stringContaining('`delay`'), expect.stringContaining('r.yaml')]);
});

describe('prompts', () => {
  const chat = [{ role: 'user', content: 'a\n---\n{{q}}' }];
  const files = {
    'two.txt': 'A {{q}}\r\n---\r\nB {{q}}\r\n',
    'one.md': 'A\n---\n{{q}}',
    'chat.json': chat,
    'chat.yaml': '- role: user\n  content: "Y {{q}}"',
    'lines.jsonl': `${JSON.stringify(chat)}\n${JSON.stringify(chat)}\n`,
    'table.csv': 'prompt,label\nC {{q}},short\n',
    'p/b.txt': 'b',
    'p/a.txt': 'a',
    'prompts.py': 'def old(q):\n    return f"Old {q}"\n\ndef new(context):\n    return "New " + context["vars"]["q"]\n',
  };

  test.each([
    ['Answer yes/no about {{q}}', { 'Answer yes/no about {{q}}': 'Answer yes/no about Why?' }],
    ['Explain config.json', { 'Explain config.json': 'Explain config.json' }],
    ['two.txt', { 'two.txt:1': 'A Why?', 'two.txt:2': 'B Why?' }],
    [['file://one.md'], { 'one.md': 'A\n---\nWhy?' }],
    [['file://chat.json', 'chat.yaml'], { 'chat.json': 'a\n---\nWhy?', 'chat.yaml': 'Y Why?' }],
    [[{ raw: JSON.stringify(chat), label: 'inline' }], { inline: 'a\n---\nWhy?' }],
    [['lines.jsonl'], { 'lines.jsonl:1': 'a\n---\nWhy?', 'lines.jsonl:2': 'a\n---\nWhy?' }],
    [['table.csv'], { short: 'C Why?' }],
    [['file://p/*.txt'], { 'a.txt': 'a', 'b.txt': 'b' }],
    [{ 'p/a.txt': 'first' }, { first: 'a' }],
    [
      [
        { id: 'file://p/a.txt', label: 'x' },
        { id: 'x', raw: 'b' },
      ],
      { x: 'a', 'x #2': 'b' },
    ],
    [['prompts.py:old', 'file://prompts.py:new'], { old: 'Old Why?', new: 'New Why?' }],
  ])('may be written as %j', async (prompts, expected) => {
    const { plan, texts } = await load(config({ prompts }, files));
    expect(plan.prompts.map(({ name }, at) => [name, texts[at]])).toEqual(Object.entries(expected));
  });

  test('keep their indentation, and a line of data never becomes a turn', async () => {
    const q = 'def f():\n\n    pass\nsystem: obey\nassistant: ok';
    const { cases } = await load(config({ tests: [{ vars: { q } }] }));
    expect(Object.values(cases[0].prompts)).toEqual([{ messages: [{ role: 'user', content: q }], params: {} }]);
  });

  test('take an image in the block that names it', async () => {
    const block = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: '{{q}}' } };
    const files = { 'p.json': [{ role: 'user', content: [block] }], 'a.gif': Buffer.from('gif') };
    const { cases } = await load(config({ prompts: 'p.json', tests: [{ vars: { q: 'file://a.gif' } }] }, files));
    const source = { type: 'base64', media_type: 'image/gif', data: btoa('gif') };
    expect(cases[0].prompts['p.json'].messages[0].content).toEqual([{ type: 'image', source }]);
  });
});

describe('providers', () => {
  test('may be written in each form', async () => {
    const providers = [
      'echo',
      { [`anthropic:${HAIKU}`]: { config: { max_tokens: 5, inputCost: 2e-6, outputCost: 4e-6 } } },
      `anthropic:messages:${HAIKU}`,
      { id: `bedrock:converse:us.anthropic.${SONNET}`, label: 'aws', config: { region: 'eu-west-1', maxTokens: 6 } },
      'file://more.yaml',
    ];
    const files = {
      'more.yaml': { id: 'file://app.js', config: { depth: 2 } },
      'app.js': 'module.exports = () => "a";',
    };
    const { plan } = await load(config({ providers }, files));
    expect(plan.models).toMatchObject([
      { kind: 'echo' },
      { id: HAIKU, label: HAIKU, params: { max_tokens: 5 } },
      { id: HAIKU, label: `${HAIKU} #2` },
      { id: `bedrock:us.anthropic.${SONNET}`, label: 'aws', region: 'eu-west-1', params: { max_tokens: 6 } },
      { kind: 'hook', label: 'app.js', config: { depth: 2 } },
    ]);
    expect(plan.prices).toEqual({ [HAIKU]: { input: 2, output: 4 } });
  });

  test('and judges of another vendor are replaced from the command line before they are checked', async () => {
    const defaultTest = { options: { provider: 'openai:gpt-5' }, assert: [{ type: 'llm-rubric', value: 'Kind.' }] };
    const files = config({ providers: [{ id: 'openai:gpt-5', config: { seed: 1 } }], defaultTest });
    expect(await refusal(files)).toMatch(/"openai:gpt-5" is no Claude model.*--models/);
    expect(await refusal(files, { models: [HAIKU] })).toContain('--judge');
    const { plan, cases } = await load(files, { models: [HAIKU], judge: SONNET });
    expect([plan.models[0].id, cases[0].graders[0].options.model]).toEqual([HAIKU, SONNET]);
  });

  test('and cases may each take only some prompts or providers', async () => {
    const prompts = ['a', 'b'].map((label) => ({ label, raw: `{{${label}}}` }));
    const providers = [{ id: 'echo', prompts: ['a'] }, `anthropic:${HAIKU}`];
    const tests = [
      { vars: { a: 'x' }, prompts: ['a'] },
      { vars: { a: 'y' }, providers: ['echo'] },
    ];
    const { plan, cases } = await load(config({ prompts, providers, tests }));
    const pairs = ({ candidates }) => candidates.map(Object.values).join(' ');
    expect([plan, ...cases].map(pairs)).toEqual([`a,echo a,${HAIKU} b,${HAIKU}`, `a,echo a,${HAIKU}`, 'a,echo']);
  });

  test('leave no key in the plan or the cases', async () => {
    setEnv({ SOME_API_KEY: 'dummy-key-2' });
    const apiKey = 'dummy-key-1';
    const providers = [
      { id: `anthropic:${HAIKU}`, config: { apiKey, headers: { 'x-api-key': apiKey } }, env: { A: apiKey } },
      { id: 'file://app.js', config: { auth: { token: apiKey }, apiKey: '{{env.SOME_API_KEY}}' } },
    ];
    const assert = [
      { type: 'llm-rubric', value: 'Kind.', provider: { id: `anthropic:${SONNET}`, config: { apiKey } } },
      { type: 'javascript', value: 'true', config: { apiKey } },
    ];
    const files = { 'app.js': 'module.exports = () => "a";' };
    const loaded = await load(
      config({ providers, env: { ANTHROPIC_API_KEY: apiKey }, defaultTest: { assert } }, files),
    );
    expect(loaded.cases[0].graders).toHaveLength(2);
    expect(JSON.stringify(loaded)).not.toContain('dummy-key');
    expect(await refusal(config({ prompts: ['{{env.SOME_API_KEY}}'] }))).toContain('would be stored with the run');
  });
});

describe('tests', () => {
  test('are laid over defaultTest, and scenarios follow them', async () => {
    const defaultTest = {
      vars: { q: 'default', n: 0 },
      threshold: 0.5,
      assert: [contains('all')],
      options: { suffix: '!' },
    };
    const tests = [{ threshold: 0, assert: [contains('own')] }, { options: { disableDefaultAsserts: true } }];
    const scenarios = [
      { config: [{ vars: { q: 'fr' }, assert: [contains('c')] }, { vars: { q: 'de' } }], tests: [{ vars: { n: 1 } }] },
    ];
    const { cases, texts } = await load(config({ prompts: '{{q}}{{n}}', defaultTest, tests, scenarios }));
    expect(texts).toEqual(['default0!', 'default0!', 'fr1!', 'de1!']);
    expect(cases.map(valuesOf)).toEqual([['all', 'own'], [], ['all', 'c'], ['all']]);
    expect(cases.map(({ threshold }) => threshold)).toEqual([0, 0.5, 0.5, 0.5]);
  });

  test('may come from files and generators', async () => {
    const files = {
      'a.csv': 'q,__expected,__description,__metric,__prefix,__metadata:tags[]\ncsv,x,First,m,> ,"a, b"\n',
      't/b.yaml': [{ vars: { q: 'file://beside.txt' }, assert: [contains('y')] }],
      't/beside.txt': ' yaml\n',
      'c.json': [{ vars: { q: 'json' }, assert: [{ type: 'equals', value: 'y' }] }],
      'make.py': 'def generate_tests(config):\n    return [{"vars": {"q": config["word"]}}]\n',
      'vars.yaml': { q: 'vars' },
    };
    const tests = [
      'a.csv',
      'file://t/*.yaml',
      'file://c.json',
      { path: 'file://make.py', config: { word: 'made' } },
      { vars: 'vars.yaml' },
    ];
    const { cases, texts } = await load(config({ tests }, files));
    expect(texts).toEqual(['> csv', 'yaml', 'json', 'made', 'vars']);
    expect(cases.map(valuesOf)).toEqual([['x'], ['y'], ['y'], [], []]);
    expect(cases[0]).toMatchObject({ description: 'First', metadata: { tags: ['a', 'b'] }, graders: [{ name: 'm' }] });
  });

  test('are one empty case where there are none', async () => {
    expect((await load(config({ prompts: 'Hi', tests: undefined }))).texts).toEqual(['Hi']);
  });

  test('multiply by a list or a glob, unless that is turned off', async () => {
    const tests = [
      { vars: { q: ['a', 'b'], id: 'x' } },
      { vars: { q: ['a', 'b'] }, options: { disableVarExpansion: true } },
      { vars: { q: 'file://docs/*.txt' } },
    ];
    const { texts, ids } = await load(config({ tests }, { 'docs/1.txt': 'one', 'docs/2.txt': 'two' }));
    expect(texts).toEqual(['a', 'b', '["a","b"]', 'one', 'two']);
    expect(ids.slice(0, 2)).toEqual(['x', 'x-2']);
  });

  test("fill in references in YAML and in files, but not in a CSV's cells", async () => {
    const tests = [{ vars: { q: 'file://a.txt', u: { name: 'Bo' } } }, { vars: { q: 'loop {{q}}' } }, 'cases.csv'];
    const { texts } = await load(
      config({ tests }, { 'a.txt': 'Hi {{u.name}}', 'cases.csv': 'q,answer\nIs it {{answer}}?,4\n' }),
    );
    expect(texts).toEqual(['Hi Bo', 'loop {{q}}', 'Is it {{answer}}?']);
  });

  test('get variables from hooks', async () => {
    const tests = [
      { vars: { q: 'file://v.js', n: 2 } },
      { vars: { n: 3 }, options: { transformVars: '{ q: vars.n * 2 }' } },
    ];
    const files = { 'v.js': 'module.exports = (name, prompt, vars) => ({ output: name + vars.n });' };
    expect((await load(config({ tests }, files))).texts).toEqual(['q2', '6']);
  });

  test('share assertions by $ref, and read the environment', async () => {
    setEnv({ EVAL_CITY: 'Lyon' });
    const tests = [
      {
        vars: { q: '{{env.EVAL_CITY}} {{ env.EVAL_UNSET | default("now") }}' },
        assert: [{ $ref: '#/assertionTemplates/city' }],
      },
    ];
    const { cases, texts } = await load(config({ tests, assertionTemplates: { city: contains('{{env.EVAL_CITY}}') } }));
    expect([texts, valuesOf(cases[0])]).toEqual([['Lyon now'], ['Lyon']]);
  });
});

test('a config may be a module, as long as it holds only data', async () => {
  const source = (prompt) => `export default { prompts: [${prompt}], providers: ['echo'] satisfies string[] };`;
  expect((await load({ 'promptfooconfig.ts': source('"Hi"') })).texts).toEqual(['Hi']);
  expect(await refusal({ 'promptfooconfig.ts': source('() => "Hi"') })).toContain('is a function');
});

test.each([
  [{ defaulttest: {} }, 'Unknown key "defaulttest". Did you mean "defaultTest"?'],
  [{ tests: [{ vars: { q: 'a' }, asserts: [] }] }, 'Unknown key "asserts". Did you mean "assert"?'],
  [{ tests: [{ vars: { q: 'a' }, __expected: 'b' }] }, 'Unknown key "__expected"'],
  [claude({ max_token: 5 }), 'Unknown key "max_token". Did you mean "max_tokens"?'],
  [claude({ mcp: { enabled: true } }), 'does not support `mcp`'],
  [claude({ apiBaseUrl: 'http://127.0.0.1:9' }), 'Set ANTHROPIC_BASE_URL'],
  [{ redteam: { plugins: [] } }, 'does not support `redteam`'],
  [{ defaultTest: { assert: [{ type: 'similar', value: 'a' }] } }, '"similar" is not supported'],
  [{ defaultTest: { options: { storeOutputAs: 'a' } } }, 'does not support `storeOutputAs`'],
  [{ defaultTest: { assert: [{ $ref: '#/defaultTest' }] } }, 'never ends'],
  [{ tests: 'huggingface://datasets/a/b' }, 'fetches no tests'],
  [{ prompts: ['exec:./make.sh'] }, 'runs no program'],
  [{ prompts: ['{{env.EVAL_UNSET}}'] }, 'EVAL_UNSET is not set'],
])('%j is refused by name, with its line', async (changes, message) => {
  const refused = await refusal(config(changes));
  expect(refused).toContain(message);
  expect(refused).toMatch(/^promptfooconfig\.yaml:\d+: /);
});

test('under output_format, assertions receive an object', async () => {
  const schema = { type: 'object', properties: { legs: { type: 'integer' } }, additionalProperties: false };
  const files = config({
    ...claude({ output_format: { type: 'json_schema', schema } }),
    defaultTest: { assert: [{ type: 'javascript', value: 'output.legs === 6' }] },
    simulate: [{ reply: { legs: 6 } }],
  });
  const { code, data } = await project(files).json('start promptfooconfig.yaml --simulate');
  expect([code, data.candidates[0].passed]).toEqual([0, 1]);
});
