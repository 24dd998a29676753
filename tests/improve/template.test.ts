import { expect, test } from 'vitest';
import { checkRewrite } from '../../lib/improve/template.ts';
import { renderForCase } from '../../lib/prompts/render.ts';
import { config, load } from '../pipeline/support.ts';

const TEXT = { name: 'p', form: 'text', source: 'Read {{doc}}{% if hint %} with {{ hint | upper }}{% endif %}.' };
const MESSAGES = { name: 'p', form: 'messages', source: '- { role: user, content: "Read {{doc}}" }' };
const HINT = '{% if hint %}{{hint | upper}}{% endif %}';

test('a rewrite may move its tags, respace them, and show JSON', () => {
  expect(() => checkRewrite(TEXT, `${HINT} Answer as {"a": {"b": 1}}.\n{{ doc }}`)).not.toThrow();
  expect(() => checkRewrite(MESSAGES, '- { role: user, content: "Quote, then read {{doc}}" }')).not.toThrow();
});

test.each([
  ['drops a variable', TEXT, `Read it. ${HINT}`, 'leaves out the variable "doc"'],
  ['reads the expected answer', TEXT, `{{doc}} ${HINT} Say {{expected}}.`, 'adds a tag'],
  ['holds code of its own', TEXT, `{{doc}} ${HINT} {{ doc.length + 1 }}`, 'adds a tag'],
  ['leaves a tag open', TEXT, `{{doc}} ${HINT} {{ doc`, 'adds a tag'],
  ['spells a tag with YAML escapes', MESSAGES, '- { role: user, content: "{{doc}} \\x7b{ 1 + 1 }}" }', 'adds a tag'],
  ['turns text into messages', TEXT, `[{"role": "user", "content": "{{doc}} ${HINT}"}]`, 'list of messages'],
  ['turns messages into text', MESSAGES, 'Read {{doc}}', 'list of {role, content}'],
  ['changes nothing', TEXT, `${TEXT.source}\n`, 'the same'],
])('a rewrite that %s is never run', (_, original, source, message) => {
  expect(() => checkRewrite(original, source)).toThrow(message);
});

test('a tag that was only text in the original cannot be brought to life', () => {
  const original = { ...TEXT, source: '{{doc}} {% raw %}{{expected}}{% endraw %}' };
  expect(() => checkRewrite(original, '{{doc}} {{expected}}')).toThrow('reads the variable "expected"');
});

test('a stored promptfoo prompt prints null as its run did, so that it can be improved', async () => {
  const { plan, cases } = await load(config({ prompts: ['<{{q}}>'], tests: [{ vars: { q: null } }] }));
  expect(renderForCase(plan.prompts[0], cases[0]).messages).toEqual([{ role: 'user', content: '<>' }]);
});
