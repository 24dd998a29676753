import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { builtFile } from '../../lib/package.ts';
import { HAIKU, load, pipeline, refusal, SONNET } from './support.ts';

const YAML = `dataset: cases.csv
generate:
  prompts:
    ask: "{{q}}"
  models:
    - id: ${HAIKU}
      max_tokens: 100
grade:
  - type: contains
    value: a
select:
  min_pass_rate: 0.9
`;

test.each([
  ['grade:', 'grades:', 'p.yaml:8: Unknown key "grades". Did you mean "grade"?'],
  ['  prompts:', '  prompt:', 'p.yaml:3: generate: Unknown key "prompt". Did you mean "prompts"?'],
  ['max_tokens', 'maxTokens', 'p.yaml:7: generate.models[0]: Unknown key "maxTokens". Did you mean "max_tokens"?'],
  ['max_tokens: 100', 'config: { max_tokens: 100 }', 'p.yaml:7: Only an application takes a `config`.'],
  ['100', 'many', 'p.yaml:7: generate.models[0].max_tokens: Expected a number, but found "many".'],
  [
    'max_tokens: 100',
    'effort: hihg',
    'p.yaml:7: generate.models[0].effort: Unknown value "hihg". Did you mean "high"?',
  ],
  ['0.9', '"0.9"', 'p.yaml:12: select.min_pass_rate: Write "0.9" without the quotes.'],
  ['0.9', '90', 'p.yaml:12: select.min_pass_rate: Write a rate from 0 to 1: 0.9 means 90%.'],
  ['"{{q}}"', '4', 'p.yaml:4: generate.prompts.ask: Expected text or a list, but found 4.'],
  ['contains', 'contain', 'p.yaml:9: Unknown grader type "contain". Did you mean "contains"?'],
  ['"{{q}}"', 'file://no.txt', 'p.yaml:4: no.txt does not exist.'],
  ['cases.csv', 'no.csv', 'no.csv does not exist.'],
  [
    '{{q}}',
    '{{qq}}',
    'p.yaml:4: prompt "ask", for the case at cases.csv:2: There is no variable "qq". Did you mean "q"?',
  ],
  ['value: a', 'value: "{{b}}"', 'p.yaml:10, for the case at cases.csv:2: There is no variable "b".'],
  [HAIKU, 'openai:gpt-5', 'p.yaml:6: "openai:gpt-5" is no Claude model.'],
  ['100', '900000', 'max_tokens is above the 128000'],
  ['select:', 'aggregate: { group_by: [qq] }\nselect:', 'No case has the `group_by` column "qq". Did you mean "q"?'],
])('writing %j as %j is refused with the place and the fix', async (right, wrong, message) => {
  expect(await refusal({ 'p.yaml': YAML.replace(right, wrong), 'cases.csv': 'q\nWhy?\n' })).toContain(message);
});

test('every prompt is paired with every model, and a model’s settings come before those of the stage', async () => {
  const schema = { type: 'object', properties: {}, additionalProperties: false };
  const tool = { name: 'look', input_schema: { type: 'object' } };
  const generate = {
    prompts: { a: 'A {{q}}', b: 'file://b.txt' },
    models: [HAIKU, { id: SONNET, label: 'careful', effort: 'high', thinking: 'adaptive' }],
    ...{ effort: 'low', output_schema: 'file://schema.json', tools: 'file://tools.yaml', repeats: 3 },
  };
  const files = { 'b.txt': '  B\n\n    {{q}}\n', 'schema.json': schema, 'tools.yaml': [tool] };
  const { plan, texts } = await load(pipeline({ generate, select: { min_pass_rate: 0.9 } }, files));
  const format = { type: 'json_schema', schema };
  expect(plan.candidates.map(Object.values).join(' ')).toBe(`a,${HAIKU} a,careful b,${HAIKU} b,careful`);
  expect(plan.models.map(({ params }) => params)).toEqual([
    { tools: [tool], output_config: { effort: 'low', format } },
    { tools: [tool], output_config: { effort: 'high', format }, thinking: { type: 'adaptive' } },
  ]);
  expect(plan).toMatchObject({ name: 'pipeline', repeats: 3, gate: { minPassRate: 0.9, needs: 'some' } });
  expect(texts).toEqual(['A Why?', '  B\n\n    Why?\n']);
});

test('the command line picks prompts, replaces models and judges, and limits the cases', async () => {
  const files = pipeline({
    dataset: { cases: [{ q: 'a' }, { q: 'b' }, { q: 'c' }] },
    generate: { prompts: { one: '{{q}}', two: '{{q}}?' }, models: [{ id: HAIKU, label: 'small', max_tokens: 9 }] },
    grade: [{ type: 'llm-rubric', value: 'Polite.', model: 'claude-opus-5-5' }],
  });
  const overrides = { prompts: ['two'], models: ['small', SONNET], judge: 'claude-fable-5-2', limit: 2 };
  const { plan, cases, texts } = await load(files, { ...overrides, repeats: 2, minPassRate: 0 });
  expect(plan.models).toMatchObject([{ label: 'small', params: { max_tokens: 9 } }, { id: SONNET }]);
  expect(plan).toMatchObject({ repeats: 2, gate: { minPassRate: 0 } });
  expect(texts).toEqual(['a?', 'b?']);
  expect(cases[0].graders[0].options.model).toBe('claude-fable-5-2');
  expect(await refusal(files, { prompts: ['tow'] })).toBe('There is no prompt named "tow". Did you mean "two"?');
});

test('sampling parameters are dropped with one warning', async () => {
  const { plan, warnings } = await load(pipeline({ generate: { temperature: 0, top_k: 5, models: [HAIKU, SONNET] } }));
  expect(plan.models.map(({ params }) => params)).toEqual([{}, {}]);
  expect(warnings).toEqual([expect.stringContaining('temperature')]);
});

test.each([
  ['claude-3-haiku-20240307', `is retired, so the API will refuse it. The nearest current model is ${HAIKU}`],
  ['claude-sonet-5-6', `is not a model that evalpipe knows; the nearest is ${SONNET}`],
])('%s draws a warning that names the nearest model', async (id, warning) => {
  expect((await load(pipeline({ generate: { models: [id] } }))).warnings).toEqual([expect.stringContaining(warning)]);
});

test('a model with a price of its own draws no warning', async () => {
  const prices = { mine: { input: 1, output: 5 } };
  expect(await load(pipeline({ generate: { models: ['mine'] }, prices }))).toMatchObject({
    warnings: [],
    plan: { prices },
  });
});

test('what the API would refuse is refused first', async () => {
  const ask = [
    { role: 'user', content: '{{q}}' },
    { role: 'assistant', content: '{' },
  ];
  expect(await refusal(pipeline({ generate: { prompts: { ask } } }))).toContain('prefill');
  expect(await refusal(pipeline({ dataset: { cases: [{ q: ' ' }] } }))).toContain('empty message');
  expect(await refusal(pipeline({ generate: { models: [HAIKU, HAIKU] } }))).toContain('Give each its own `label`');
});

test("a prompt's own system message comes before the stage's", async () => {
  const own = [
    { role: 'system', content: 'Own.' },
    { role: 'user', content: '{{q}}' },
  ];
  const { cases } = await load(pipeline({ generate: { system: 'On {{q}}', prompts: { ask: 'Hi', own } } }));
  expect(Object.values(cases[0].prompts).map(({ params }) => params.system)).toEqual(['On Why?', 'Own.']);
});

test('scripted replies are read from the file, or from another', async () => {
  const script = [{ contains: 'Why', reply: 'Because.' }];
  expect((await load(pipeline({ simulate: script }))).plan.script).toEqual(script);
  expect((await load(pipeline({ simulate: 'file://s.yaml' }, { 's.yaml': script }))).plan.script).toEqual(script);
  expect(await refusal(pipeline({ simulate: 'file://s.yaml' }, { 's.yaml': '- replay: a' }))).toContain('s.yaml:1: ');
});

test('the schema for editors accepts the examples and marks a mistyped key', () => {
  const schema = JSON.parse(readFileSync(builtFile('pipeline.schema.json'), 'utf8'));
  const accepts = new Ajv({ strict: false, logger: false }).compile(schema);
  const examples = readdirSync('pipelines').filter((name) => name.endsWith('.yaml'));
  expect(examples).toContain('summaries.yaml');
  expect(examples.filter((name) => !accepts(parse(readFileSync(`pipelines/${name}`, 'utf8'))))).toEqual([]);
  expect(accepts(parse(YAML))).toBe(true);
  expect(accepts(parse(YAML.replace('value', 'valeu')))).toBe(false);
});

test.each([
  ['{ type: contains, value: 3.10 }', { value: '3.10' }],
  ['{ value: 1.0, type: not-equals }', { value: '1.0' }],
  ['{ type: equals, value: True }', { value: 'True' }],
  ['{ type: contains-any, value: [1.50, 1e3] }', { items: ['1.50', '1e3'] }],
  ['{ type: set-equals, value: file://codes.yaml }', { labels: ['007', '+44'] }],
  ['{ type: equals, value: [1.50, { type: price, value: 2.0 }] }', { value: [1.5, { type: 'price', value: 2 }] }],
  ['{ type: levenshtein, value: a, threshold: 2.0 }', { threshold: 2 }],
])('%s looks for what was typed', async (grader, options) => {
  const yaml = `dataset: { cases: [{ output: a }] }\ngrade: [${grader}]`;
  expect((await load({ 'p.yaml': yaml, 'codes.yaml': '[007, +44]' })).cases[0].graders).toMatchObject([{ options }]);
});
