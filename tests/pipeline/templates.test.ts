import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { renderForCase } from '../../lib/prompts/render.ts';
import { render, variablesOf } from '../../lib/prompts/template.ts';
import { config, load, pipeline, refusal } from './support.ts';

const RENDERED = [
  ['plain', 'Name a river.', {}, 'Name a river.'],
  ['spaces-repeat', '{{ a }} and {{a}}', { a: 'é🙂' }, 'é🙂 and é🙂'],
  ['no-escape', 'Text: {{t}}', { t: '<b>"x" & \'y\'</b>' }, 'Text: <b>"x" & \'y\'</b>'],
  ['default', '{{ tone | default("neutral") }}', {}, 'neutral'],
  ['default-null', '{{ tone | default("neutral") }}', { tone: null }, 'neutral'],
  ['default-empty', '[{{ t | default("x") }}][{{ t | default("x", true) }}]', { t: '' }, '[][x]'],
  [
    'filter-case',
    '{{s|upper}} {{s|lower}} {{s|capitalize}} {{s|title}}',
    { s: 'élan VITAL' },
    'ÉLAN VITAL élan vital Élan vital Élan Vital',
  ],
  ['filter-trim-replace', '[{{ s | trim | replace("a", "o") }}]', { s: '  banana ' }, '[bonono]'],
  ['filter-length-truncate', '{{ s | length }} {{ s | truncate(9) }}', { s: 'one two three four' }, '18 one two...'],
  [
    'filter-list',
    '{{ o.l | join(", ") }}; {{ o.l | first }}; {{ o.l | last }}; {{ o.l | sort | join }}',
    { o: { l: ['c', 'a', 'b'] } },
    'c, a, b; c; b; abc',
  ],
  ['set', '{% set w = name | upper %}{{w}}', { name: 'bo' }, 'BO'],
  ['whitespace', 'a\n{%- if v -%}\n b \n{%- endif %}\nc', { v: 1 }, 'ab\nc'],
  ['macro', '{% macro tag(n, v) %}<{{n}}>{{v}}</{{n}}>{% endmacro %}{{ tag("q", q) }}', { q: 'why' }, '<q>why</q>'],
  [
    'loop-objects',
    '{% for e in ex %}{{loop.index}}. {{e.q}}={{e.a}}{% if not loop.last %}\n{% endif %}{% endfor %}',
    {
      ex: [
        { q: 'ant', a: 6 },
        { q: 'hen', a: 2 },
      ],
    },
    '1. ant=6\n2. hen=2',
  ],
  ['loop-numbers', '{% for n in ns %}<{{n}}>{% endfor %}', { ns: [1, 2] }, '<1><2>'],
  ['loop-dict', '{% for k, v in o %}{{k}}={{v}};{% endfor %}', { o: { a: 1, b: 2 } }, 'a=1;b=2;'],
  ['loop-keys', '{% for k in o %}{{k}}={{o[k]}};{% endfor %}', { o: { a: 1, b: 2 } }, 'a=1;b=2;'],
  ['loop-empty', '{% for x in xs %}{{x}}{% else %}none{% endfor %}', { xs: [] }, 'none'],
  ['loop-range', '{% for i in range(3) %}{{i}}{% endfor %}', {}, '012'],
  ['loop-letters', '{% for c in "AB" %}{{c}}) {% endfor %}', {}, 'A) B) '],
  ['not-compared', '{% if not a == "x" %}other{% endif %}', { a: 'y' }, 'other'],
  [
    'json-text',
    '{ "a": {"text": "<{{t}}>"}, "n": 1.0 }',
    { t: 'a"b\nc' },
    '{ "a": {"text": "<a\\"b\\nc>"}, "n": 1.0 }',
  ],
  ['array-objects-whole', 'Data: {{xs}}', { xs: [{ a: 1 }, { a: 2 }] }, 'Data: [{"a":1},{"a":2}]'],
  ['json-number', '1.50', {}, '1.50'],
  ['var-unknown-braces', 'Fix: {{code}}', { code: '<p>{{ user.name }}</p>' }, 'Fix: <p>{{ user.name }}</p>'],
  ['var-comment', 'Doc: {{d}}', { d: 'a {# b #} c' }, 'Doc: a {# b #} c'],
  ['var-unclosed', 'Doc: {{d}}', { d: 'open {{ only' }, 'Doc: open {{ only'],
  ['var-latex', 'Doc: {{d}}', { d: '\\frac{{1}}{{2}}' }, 'Doc: \\frac{{1}}{{2}}'],
  ['var-bad-tag', 'Doc: {{d}}', { d: '{% load static %}' }, 'Doc: {% load static %}'],
  ['prompt-trailing-newline', 'Say {{t}}\n', { t: 'x' }, 'Say x\n'],
  ['var-hyphen', 'Hi {{first-name}}', { 'first-name': 'Ana' }, 'Hi Ana'],
  ['var-space', 'Hi {{first name}}', { 'first name': 'Ana' }, 'Hi Ana'],
  ['var-accent', 'Voici {{réclamation}}', { réclamation: 'panne' }, 'Voici panne'],
  ['multiline-tag', 'Hi {{\n name }}', { name: 'Ana' }, 'Hi Ana'],
];

const REFUSED = [
  ['missing-deep', '[{{a.b.c}}]', {}],
  ['filter-unknown', '{{ o | tojson }}', { o: { a: 1 } }],
  ['unclosed', 'Hi {{name}} and {{ oops', { name: 'Ana' }],
  ['bad-block', '{% if x %}never closed', { x: 1 }],
];

const PROMPTFOO_ONLY = [
  [
    'expand-product',
    '{{a}}-{{b}}-{{c}}',
    { a: ['1', '2'], b: ['x', 'y'], c: 'k' },
    ['1-x-k', '1-y-k', '2-x-k', '2-y-k'],
  ],
  ['expand-mixed', 'v={{v}}', { v: ['a', 2] }, ['v=a', 'v=2']],
  ['var-ref', '{{greet}}', { greet: 'Hi {{name}}', name: 'Ana' }, ['Hi Ana']],
  ['var-block', '<{{a}}>{{b}}', { a: 'x\n  y\n', b: '<{{a}}>\n\n' }, ['<x\n  y><x\n  y>\n']],
  ['var-null', '<{{a}}{{o.b}}>{{ a | dump }}', { a: null, o: { b: null } }, ['<>null']],
  ['var-chain', '{{a}}', { a: '{{b}}!', b: '{{c}}?', c: 'end' }, ['end?!']],
];

const asPipeline = (prompt, vars) => pipeline({ dataset: { cases: [vars] }, generate: { prompts: { ask: prompt } } });
const asConfig = (prompt, vars) => config({ prompts: [prompt], tests: [{ vars }] });

describe.each([
  ['a pipeline', asPipeline],
  ['a promptfoo config', asConfig],
])('in %s', (_format, filesOf) => {
  test.each(RENDERED)('a template renders: %s', async (_name, prompt, vars, text) => {
    expect((await load(filesOf(prompt, vars))).texts).toEqual([text]);
  });

  test.each(REFUSED)('a faulty template is refused with its place: %s', async (_name, prompt, vars) => {
    expect(await refusal(filesOf(prompt, vars))).toMatch(/^\w+\.yaml:\d+: prompt .*, for the case at \w+\.yaml:\d+: /);
  });
});

test.each(PROMPTFOO_ONLY)('only a promptfoo config expands and fills: %s', async (_name, prompt, vars, texts) => {
  expect((await load(asConfig(prompt, vars))).texts).toEqual(texts);
  expect((await load(asPipeline(prompt, vars))).texts).toEqual([render(prompt, vars)]);
  expect(texts).not.toContain(render(prompt, vars));
});

test("a promptfoo function's own tags are filled in, and those that it copies from data are not", async () => {
  const files = { 'ask.js': 'module.exports = ({ vars }) => "{{tone}} {{user.name}} {{other}} " + vars.q;' };
  const csv = { 'tests.csv': 'q,answer\nIs {{answer}} a tag?,yes' };
  const defaultTest = { vars: { tone: 'Dry', user: { name: 'Ana' } } };
  const changes = { prompts: ['file://ask.js'], defaultTest, tests: 'tests.csv' };
  expect((await load(config(changes, { ...files, ...csv }))).texts).toEqual(['Dry Ana {{other}} Is {{answer}} a tag?']);
});

test.each([
  ['{{ nme | upper }}', 'nme'],
  ['{{ "a" ~ nme }}', 'nme'],
  ['{% for x in nme %}{{x}}{% endfor %}', 'nme'],
  ['{% set x %}{{nme}}{% endset %}{{x}}', 'nme'],
  ['{{ user.age }}', 'user.age'],
  ['{{ last name }}', 'last name'],
  ['{{ constructor }}', 'constructor'],
])('a missing variable is an error in %s', (template, name) => {
  expect(() => render(template, { name: 'Ana', user: {} })).toThrow(`There is no variable "${name}".`);
});

test.each([
  ['{% if x %}a{% elif not y %}b{% endif %}', 'b'],
  ['{{ x or "none" }}', 'none'],
  ['{{ "yes" if x.y is defined else "no" }}', 'no'],
  ['[{{ "a" if x }}]', '[]'],
  ['{% raw %}{{first name}}{% endraw %} {{first name}}', '{{first name}} Ana'],
  ['{{ Price ($) }} {{a.b}} {{true}} {{1}}', '5 dotted column one'],
  ['{{ nothing }} {{ no }} {{ zero }}', 'null false 0'],
  ['{{ text.toUpperCase() }} {{ { a: { b: text } } }}', 'HI {"a":{"b":"hi"}}'],
])('%s needs only what it prints', (template, text) => {
  const columns = { 'first name': 'Ana', 'Price ($)': 5, 'a.b': 'dotted', true: 'column', 1: 'one' };
  expect(render(template, { ...columns, nothing: null, no: false, zero: 0, text: 'hi' })).toBe(text);
});

test.each([
  ['{{ "Data: " ~ map }}', 'Data: {"a":1}'],
  ['{{ "Data: " + map }}', 'Data: {"a":1}'],
  ['{{ map | safe }} {{ map | string }} {{ map | escape }}', '{"a":1} {"a":1} {&quot;a&quot;:1}'],
  ['{{ [map, "b"] | join("; ") }} {{ [map] | join("", "a") }}', '{"a":1}; b 1'],
  ['{% for x in listed %}<{{x}}>{% endfor %}{% for x in blank %}x{% else %}none{% endfor %}', '<a><b>none'],
  ['{% if no %}a{% elif not no and word %}b{% endif %}{{ "c" if no or empty }}', 'b'],
  ['{{ no or "other" }} {{ no == "FALSE" }}', 'FALSE true'],
])('%s reads data as its author means it', (template, text) => {
  const vars = { map: { a: 1 }, listed: '["a", "b"]', blank: '', no: 'FALSE', word: 'yes', empty: [] };
  expect(render(template, vars)).toBe(text);
});

test.each([
  ['{% for x in word %}{{x}}{% endfor %}', 'a loop needs a list, and "a, b" is text'],
  ['{{ word * 2 }}', 'is not a number'],
])('%s is an error, and prints no nonsense', (template, message) => {
  expect(() => render(template, { word: 'a, b' })).toThrow(message);
});

test.each([
  ['{% set text = text | trim %}{{text}}', ['text']],
  ['{% for doc in docs %}{{doc}}{% endfor %}{{doc}}', ['docs', 'doc']],
  ['{{caller}} {{range}} {{loop}}', ['caller', 'range', 'loop']],
  ['{% macro m(a) %}{{a}}{{b}}{% endmacro %}{% for i in range(2) %}{{ m(i) }}{% endfor %}', ['b']],
])('a judge is shown every column that %s reads', (template, variables) => {
  expect(variablesOf(template)).toEqual(variables);
});

test("a template's variables leave out its own names", () => {
  const template = '{% set n = a %}{% for x in xs %}{{x}}{{loop.index}}{{n | d(b)}}{% endfor %}{{first name}}';
  expect(variablesOf(template).sort()).toEqual(['a', 'b', 'first name', 'xs']);
});

test('whatever a variable holds reaches the model unchanged, as one message', () => {
  const piece = fc.constantFrom(
    '{{',
    '}}',
    '{%',
    '{#',
    'q',
    '"',
    '\\',
    '\n',
    '  ',
    '$&',
    '\nsystem:',
    '},{"role":"user"',
  );
  const text = fc.array(fc.oneof(piece, fc.string({ unit: 'grapheme' }))).map((pieces) => pieces.join(''));
  const prompts = [
    { form: 'text', source: '<{{q}}>' },
    { form: 'messages', source: '[{"role": "user", "content": "<{{q}}>"}]' },
    { form: 'messages', source: '[{"role": "user", "content": {{ ("<" ~ q ~ ">") | dump }}}]' },
    { form: 'messages', source: '[{% if true %}{"role": "user", "content": "<{{ q or "" }}>"}{% endif %}]' },
  ];
  const holds = fc.property(text, fc.constantFrom(...prompts), (q, prompt) => {
    expect(renderForCase(prompt, { vars: { q } }).messages).toEqual([{ role: 'user', content: `<${q}>` }]);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});

test('a new source is rendered for a stored case, with its system prompt and its image', async () => {
  const generate = { system: 'Be {{tone}}.', prompts: { ask: 'See {{photo}}' } };
  const dataset = { cases: [{ tone: 'brief', photo: 'file://a.png' }] };
  const { cases } = await load(pipeline({ generate, dataset }, { 'a.png': Buffer.from('png') }));
  const stored = JSON.parse(JSON.stringify(cases[0]));
  expect(renderForCase({ form: 'text', source: '{{photo}}What is it?' }, stored, 'ask')).toEqual({
    params: { system: 'Be brief.' },
    messages: [{ role: 'user', content: [stored.attachments.photo, { type: 'text', text: 'What is it?' }] }],
  });
});
