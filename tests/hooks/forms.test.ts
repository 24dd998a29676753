import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { InputError } from '../../lib/errors.ts';
import { HookPool } from '../../lib/hooks/pool.ts';
import { isHookFile, parseHookReference } from '../../lib/hooks/reference.ts';
import { hookOf, poolWith, resultOf, run } from './support.ts';

describe('a reference', () => {
  test('keeps any path and function name as written', () => {
    const parts = [
      fc.stringMatching(/^(C:\\|\.\.\/)?[a-zé][a-zé :./-]{0,12}$/),
      fc.constantFrom('py', 'js', 'mjs', 'cjs', 'ts'),
      fc.option(fc.stringMatching(/^[a-z_]\w{0,8}$/), { nil: undefined }),
    ];
    const property = fc.property(...parts, (stem, ending, name) => {
      const written = `file://${stem}.${ending}${name ? `:${name}` : ''}`;
      const language = ending === 'py' ? 'python' : 'javascript';
      expect(parseHookReference(written, 'grader')).toEqual({ language, file: `${stem}.${ending}`, name });
      expect(isHookFile(written)).toBe(true);
    });
    fc.assert(property, { seed: 1 });
  });

  test('needs no file:// for a prompt, while for a transform the same text is code', () => {
    expect(parseHookReference('output.ts', 'prompt')).toEqual({ language: 'javascript', file: 'output.ts' });
    expect(parseHookReference('output.ts', 'transform')).toEqual({ language: 'javascript', code: 'output.ts' });
  });

  test('to another kind of file is refused', () => {
    expect(isHookFile('file://cases.json')).toBe(false);
    expect(() => parseHookReference('file://check.rb', 'grader')).toThrow(InputError);
  });
});

describe('inline code', () => {
  const pool = new HookPool({ folder: import.meta.dirname });
  afterAll(() => pool.close());

  test.each([
    ['output.length > 99', false],
    ['output.length; ', 11],
    ['context.vars.n // a; b', 7],
    ["let s = 'a;b'; s.length === 3", true],
    ['const n = 2\nn * 2', 4],
    ['const n = 2;\nreturn n\n  + 1', 3],
    ["if (output.startsWith('seven')) {\n  return 1;\n}\nreturn 0;", 1],
    ['const v = await Promise.resolve(1);\nreturn v;', 1],
    ['(text, { vars }) => text.length + vars.n', 18],
    ['{pass: true, score: 5}', { pass: true, score: 5 }],
    ["require('node:path').extname('a.b')", '.b'],
    ["console.log('{}'); console.error('x'); 1", 1],
    ['NaN', undefined],
    ['({pass: true, score: 0 / 0})', undefined],
    ['null', null],
    ["py:context['vars']['n'] == 7", true],
    ["py:return 'swans' in output\n", true],
    ['py:def half(n):\n  return n / 2\n\nreturn half(1)', 0.5],
    ['py:text = """a\nb"""\ntext', 'a\nb'],
    ["py:print('{}', flush=True)\nreturn json.dumps([1])", '[1]'],
    ["py:float('nan')", undefined],
    ['py:None', undefined],
  ])('%j gives %j', async (code, value) => {
    expect(await resultOf(pool, code)).toEqual(value);
  });

  test.each([
    ['JSON.parse(output)', 'rejected', /JSON/],
    ["require('node:assert').equal(1, 2)", 'rejected', /AssertionError/],
    ['nope.length', 'threw', /^ReferenceError: nope is not defined/],
    ["new RegExp('(')", 'threw', /^SyntaxError/],
    ['py:json.loads(output)', 'rejected', /JSONDecodeError/],
    ["py:assert 'geese' in output\nreturn True", 'rejected', /assert 'geese' in output/],
    ['py:x = 0\nreturn 1 / x', 'threw', /^ZeroDivisionError.*line 2.*return 1 \/ x/s],
    ['py:import sys\nsys.exit(3)', 'threw', /^SystemExit: 3/],
  ])('%j has %s', async (code, status, message) => {
    expect(await run(pool, code)).toMatchObject({ status, message: expect.stringMatching(message) });
  });

  test.each(['output.(', 'py:len(output'])('%j is refused before it is run', async (code) => {
    await expect(pool.check(hookOf(code), 'grader')).rejects.toThrow(/cannot be loaded: SyntaxError/);
  });

  test.each(['output', 'py:output'])('%j gets any text unharmed', async (code) => {
    const text = `é🙂\u2028\u2029\r\n\0\ud800${'x'.repeat(300_000)}`;
    expect(await resultOf(pool, code, { args: [text, {}] })).toBe(text);
  });
});

describe('a file', () => {
  test('may be TypeScript, an ES module or CommonJS', async () => {
    const pool = poolWith({
      'a.ts': "import { two } from './lib/two.js'; export const size = (text: string): number => text.length * two;",
      'lib/two.ts': 'export const two: number = 2;',
      'b.mjs': 'export default async () => "module";',
      'c.js': 'module.exports = () => "common";',
      'd.cjs': 'module.exports = { named: () => "named" };',
      'cases.js': 'module.exports = [{ vars: {} }];',
    });
    expect(await resultOf(pool, 'file://a.ts:size')).toBe(22);
    expect(await resultOf(pool, 'file://b.mjs')).toBe('module');
    expect(await resultOf(pool, 'file://c.js')).toBe('common');
    expect(await resultOf(pool, 'file://d.cjs:named')).toBe('named');
    expect(await resultOf(pool, 'file://cases.js', { role: 'cases', args: [] })).toEqual([{ vars: {} }]);
  });

  test('may hold an application as a function, a provider class or a provider object', async () => {
    const pool = poolWith({
      'function.mjs': 'export const callApi = (prompt, options, context) => prompt + options.config.x + context.y;',
      'class.mjs': `export default class {
        constructor(options) { this.x = options.config.x; }
        callApi(prompt, context) { return prompt + this.x + context.y; }
      }`,
      'object.cjs': "module.exports = { id: () => 'app', callApi: (prompt, context) => prompt + 'x' + context.y };",
      'app.py':
        "async def call_api(prompt, options, context):\n  return prompt + options['config']['x'] + context['y']",
    });
    const job = { role: 'model', args: ['p', { config: { x: 'x' } }, { y: 'y' }] };
    for (const file of ['function.mjs', 'class.mjs', 'object.cjs', 'app.py']) {
      expect(await resultOf(pool, `file://${file}`, job)).toBe('pxy');
    }
  });

  test('in Python imports its neighbours, whatever it is named', async () => {
    const pool = poolWith({
      'a/check.py': 'from near import value\ndef get_assert(output): return value',
      'a/near.py': 'value = 1',
      'b/check.py': 'def get_assert(output, context, bar=2): return bar',
      'pkg/__init__.py': '',
      'pkg/check.py': 'from .inner import value\ndef get_assert(*args): return value',
      'pkg/inner.py': 'value = 3',
    });
    const values = ['a', 'b', 'pkg'].map((folder) => resultOf(pool, `file://${folder}/check.py`));
    expect(await Promise.all(values)).toEqual([1, 2, 3]);
  });

  test('gives a Python prompt the context, or the variables that its parameters name', async () => {
    const pool = poolWith({
      'p.py': [
        'def by_name(animal): return animal',
        "def usual(context): return context['vars']['context']",
        "def renamed(ctx): return ctx['vars']['animal']",
        "def both(animal, context): return f'{animal} {context}'",
      ].join('\n'),
      'script.py': "import json, sys\nprint(json.loads(sys.argv[1])['vars']['animal'])",
    });
    const job = { role: 'prompt', args: [{ vars: { animal: 'fox', context: 'woods' } }] };
    const hooks = ['p.py:by_name', 'p.py:usual', 'p.py:renamed', 'p.py:both', 'script.py'];
    const prompts = await Promise.all(hooks.map((hook) => resultOf(pool, `file://${hook}`, job)));
    expect(prompts).toEqual(['fox', 'woods', 'fox', 'fox woods', 'fox']);
  });

  test.each([
    ['gone.py', /no hook file .*gone\.py/],
    ['a.py', /^a\.py .*no function named get_assert.*one of: grade/],
    ['a.js:grades', /^a\.js:grades .*no function named grades.*one of: grade/],
    ['needs.py', /No module named 'not_installed'.*needs\.py", line 1.*EVALPIPE_PYTHON/s],
    ['broken.ts', /broken\.ts:1/],
  ])('%s is refused with the way on', async (reference, message) => {
    const pool = poolWith({
      'a.py': 'def grade(output): return True',
      'a.js': 'exports.grade = () => true;',
      'needs.py': 'import not_installed',
      'broken.ts': 'export default (: number',
    });
    const refusal = await pool.check(hookOf(`file://${reference}`), 'grader').catch((error) => error);
    expect(refusal).toBeInstanceOf(InputError);
    expect(refusal.message).toMatch(message);
  });
});
