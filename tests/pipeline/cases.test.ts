import { describe, expect, test } from 'vitest';
import { load, pipeline, refusal } from './support.ts';

const withCsv = (csv, changes = {}, files = {}) =>
  pipeline({ dataset: { file: 'cases.csv' }, ...changes }, { 'cases.csv': csv, ...files });

describe('ids', () => {
  test('stay when rows are reordered or an expected answer is mended', async () => {
    const grade = [{ type: 'equals', value: '{{answer}}' }];
    const before = await load(withCsv('q,answer,__expected\na,1,x\nb,2,y\n', { grade }));
    const after = await load(withCsv('q,answer,__expected\nb,3,z\na,1,x\n', { grade }));
    expect(after.ids).toEqual(before.ids.toReversed());
    expect(new Set(before.ids).size).toBe(2);
  });

  test('are numbered where the variables repeat', async () => {
    const { ids } = await load(withCsv('q\na\na\na\n'));
    expect(ids).toEqual([ids[0], `${ids[0]}-2`, `${ids[0]}-3`]);
  });

  test('must be unique when given', async () => {
    expect(await refusal(withCsv('id,q\n007,a\n7,b\n007,c\n'))).toContain(
      'cases.csv:4: The id "007" is already used at cases.csv:2',
    );
  });
});

test.each([
  ['a byte order mark', '\ufeffq,__expected\n"1,5+1","2,5"\n'],
  ['semicolons', 'q;__expected\n1,5+1;2,5\n'],
  ['headers in another case', ' Q ,__Expected\n"1,5+1","2,5"\n'],
])('a CSV with %s gives the same case', async (_name, csv) => {
  const { cases } = await load(withCsv(csv));
  expect(cases).toMatchObject([{ vars: { q: '1,5+1' }, graders: [{ type: 'equals', options: { value: '2,5' } }] }]);
});

test('a column keeps its spelling where the pipeline has no other for it', async () => {
  expect((await load(withCsv('q,Output\na,b\n'))).cases[0].vars).toEqual({ q: 'a', Output: 'b' });
});

test('a mistyped __threshold is not taken for a variable', async () => {
  expect(await refusal(withCsv('q,__treshold\na,0.5\n'))).toContain('Did you mean "__threshold"?');
});

test("an expected answer reads the same from a grader's file and from a case's, and an input stays as it is", async () => {
  const grade = ['{{answer}}', 'file://a.txt'].map((value) => ({ type: 'equals', value }));
  const files = withCsv('q,answer\nfile://a.txt,file://a.txt\n', { grade }, { 'a.txt': 'one\r\ntwo\r\n' });
  const { cases, texts } = await load(files);
  expect(cases[0].graders.map(({ options }) => options.value)).toEqual(['one\ntwo', 'one\ntwo']);
  expect(texts).toEqual(['one\r\ntwo\r\n']);
});

test('unquoted JSON in a cell is text, and a wrong number of cells names the line', async () => {
  expect((await load(withCsv('a,q\nhi,{"a":"b"}\n'))).texts).toEqual(['{"a":"b"}']);
  expect(await refusal(withCsv('a,q\nhi,there\nhi,{"a":1,"b":2}\n'))).toContain('cases.csv:3');
});

test('a row that breaks a filter is named with its file, its line and the variable', async () => {
  const rows = Array.from({ length: 100 }, (_, row) => JSON.stringify({ tags: row === 82 ? 5 : ['a'] }));
  const changes = { dataset: 'cases.jsonl', generate: { prompts: { ask: '{{ tags | join }}' } } };
  expect(await refusal(pipeline(changes, { 'cases.jsonl': rows.join('\n') }))).toMatch(/cases\.jsonl:83: .*tags/);
});

test('a cell adds a grader after those of the pipeline, and its other braces are data', async () => {
  const csv = 'q,__expected,__expected2,__threshold\nhalf,\\frac{{1}}{{2}},contains:{{q | upper}},0\nnone,,,\n';
  const { cases } = await load(withCsv(csv, { grade: [{ type: 'contains', value: 0 }] }));
  const values = cases.map(({ graders }) => graders.map(({ options }) => options.value));
  expect(values).toEqual([['0', '\\frac{{1}}{{2}}', 'HALF'], ['0']]);
  expect(cases.map(({ threshold }) => threshold)).toEqual([0, undefined]);
});

test('a templated grader is filled in for each case, and then split', async () => {
  const grade = [{ type: 'icontains-any', value: '{{names}}' }];
  const { cases } = await load(withCsv('q,names\na,"Ann,Bo"\nb,Cy\n', { grade }));
  expect(cases.map(({ graders }) => graders[0].options.items)).toEqual([['Ann', 'Bo'], ['Cy']]);
});

test('nothing that was meant as a check is taken for a variable', async () => {
  expect(await refusal(withCsv('q,__expectd\na,b\n'))).toContain('cases.csv:2: Unknown column "__expectd"');
  const tests = [{ vars: { q: 'x' }, assert: [{ type: 'equals', value: 'y' }] }];
  const { cases } = await load(pipeline({ dataset: 'tests.json' }, { 'tests.json': tests }));
  expect(cases).toMatchObject([{ vars: { q: 'x' }, graders: [{ type: 'equals' }] }]);
});

test('a dataset with no cases is refused', async () => {
  expect(await refusal(pipeline({ dataset: { cases: [] } }))).toContain('There are no cases');
});

test('a file:// value is read as it is, from beside the dataset', async () => {
  const files = {
    'data/cases.csv': 'q,__expected\nfile://code.py,file://check.js\n',
    'data/code.py': '  print("{{q}}")\n',
    'data/check.js': 'module.exports = () => true;',
  };
  const { cases, texts } = await load(pipeline({ dataset: 'data/cases.csv' }, files));
  expect(texts).toEqual(['  print("{{q}}")\n']);
  expect(cases[0].graders[0].options.hook.file).toBe('data/check.js');
  expect(await refusal(withCsv('q\nfile://no.txt\n'))).toContain('cases.csv:2: q: no.txt does not exist');
});

test('images and PDFs become content blocks where the prompt names them', async () => {
  const generate = { prompts: { ask: 'Compare {{photo}}\n{{paper}}' } };
  const files = { 'a.JPG': Buffer.from('jpg'), 'b.pdf': Buffer.from('pdf') };
  const { cases } = await load(withCsv('photo,paper\nfile://a.JPG,file://b.pdf\n', { generate }, files));
  expect(cases[0].prompts.ask.messages[0].content).toEqual([
    { type: 'text', text: 'Compare ' },
    { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: btoa('jpg') } },
    { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data: btoa('pdf') } },
  ]);
});

test('with no generate stage, the output column is what is graded', async () => {
  const { plan, cases } = await load(withCsv('q,output\na,file://x.txt\n', { generate: null }));
  expect(plan.models).toEqual([{ kind: 'given', label: 'given' }]);
  expect(cases).toMatchObject([{ vars: { q: 'a' }, output: 'file://x.txt' }]);
  expect(await refusal(withCsv('q\na\n', { generate: null }))).toContain('cases.csv:2: There is no `output`');
});

test('a judge sees the variables that the prompts use, and not the others', async () => {
  const grade = [{ type: 'judge', scale: [1, 5], criteria: { tone: 'Kind.' } }];
  const files = { 'p.js': 'module.exports = ({ vars }) => vars.q;' };
  for (const ask of ['{{q}}', 'file://p.js']) {
    const { cases } = await load(withCsv('q,golden\na,b\n', { grade, generate: { prompts: { ask } } }, files));
    expect(cases[0].graders[0].options.inputs).toEqual(['q']);
  }
});

describe('a prompt function', () => {
  const withHook = (code, generate = {}) =>
    pipeline(
      { generate: { prompts: { ask: 'file://p.mjs:ask' }, ...generate } },
      { 'p.mjs': `export const ask = ${code}` },
    );

  test('has its text sent unchanged', async () => {
    expect((await load(withHook('({ vars }) => "Fix: $" + "{#arr[@]} {{q}} " + vars.q'))).texts).toEqual([
      ['Fix: $', '{#arr[@]} {{q}} Why?'].join(''),
    ]);
  });

  test('may return messages and settings', async () => {
    const code = '() => ({ prompt: [{ role: "user", content: "Hi" }], config: { max_tokens: 7 } })';
    const { cases } = await load(withHook(code));
    expect(cases[0].prompts.ask).toEqual({ messages: [{ role: 'user', content: 'Hi' }], params: { max_tokens: 7 } });
  });

  test('cannot call the API, since nothing is paid for while a pipeline is checked', async () => {
    const request = { model: 'claude-haiku-5-5', max_tokens: 9, messages: [{ role: 'user', content: 'Hi' }] };
    const call = `fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', {
      method: 'POST',
      headers: { 'x-api-key': process.env.ANTHROPIC_API_KEY },
      body: '${JSON.stringify(request)}',
    })`;
    const code = `async () => { throw new Error(await (await ${call}).text()); }`;
    expect(await refusal(withHook(code))).toContain('when nothing is paid for');
  });

  test('is refused where it fails or returns nothing', async () => {
    expect(await refusal(withHook('() => { throw new Error("broke"); }'))).toMatch(
      /for the case at .*p\.mjs:ask failed.*broke/s,
    );
    expect(await refusal(withHook('() => {}'))).toContain('returned nothing');
  });
});

describe('--smoke', () => {
  const rows = (kinds, from = 0) => [...kinds].map((kind, row) => `${kind}${from + row},${kind},text\n`).join('');
  const smokeOf = (csv, smoke) =>
    load(withCsv(`id,kind,q\n${csv}`, { smoke, aggregate: { group_by: ['kind'] } }), { smoke: true });

  test('covers every kind, and keeps its cases as the dataset grows', async () => {
    const { ids, plan } = await smokeOf(rows('aaaaaabbbc'), { cases: 5, min_pass_rate: 0.8 });
    expect(ids).toEqual(['a0', 'a1', 'b6', 'b7', 'c9']);
    expect(plan.gate).toEqual({ minPassRate: 0.8, needs: 'every' });
    expect((await smokeOf(rows('aaaaaabbbc') + rows('abcabc', 10), { cases: 5 })).ids).toEqual(ids);
  });

  test.each([
    ['with ids', 'id,kind,q', [...'aaaaaaaaaaaabbbc'].map((kind, row) => `case-${row},${kind},q${row}`)],
    ['without ids', 'kind,q', [...'aaaaaaaaaaaabbbc'].map((kind, row) => `${kind},q${row}`)],
    ['whose inputs repeat', 'kind,q,__expected', [...'aaaaaaaaaaaabbbc'].map((kind, row) => `${kind},q,e${row}`)],
  ])('picks the same cases in any order of rows %s', async (_name, header, lines) => {
    const pick = async (order) => {
      const changes = { smoke: { cases: 5 }, aggregate: { group_by: ['kind'] } };
      const { cases } = await load(withCsv([header, ...order].join('\n'), changes), { smoke: true });
      return cases.map(({ vars, graders }) => JSON.stringify([vars, graders])).sort();
    };
    const picked = await pick(lines);
    expect(picked).toHaveLength(5);
    expect(await pick(lines.toReversed())).toEqual(picked);
  });

  test('does not let a case from production displace one', async () => {
    const csv = 'id,q,__origin\nx1,a,\nx2,b,\ntraffic-1,c,log:1\n';
    expect((await load(withCsv(csv, { smoke: { cases: 2 } }), { smoke: true })).ids).toEqual(['x1', 'x2']);
  });

  test('grows, and says so, where there are more kinds than cases', async () => {
    expect(await smokeOf(rows('aabc'), { cases: 2 })).toMatchObject({
      ids: ['a0', 'b2', 'c3'],
      warnings: [expect.stringContaining('covers every kind')],
    });
  });

  test('runs the listed cases, prompts and models', async () => {
    const smoke = { cases: ['c'], prompts: ['two'], models: ['claude-sonnet-5-6'] };
    const files = withCsv('id,q\nb,1\nc,2\n', { smoke, generate: { prompts: { one: '{{q}}', two: '{{q}}!' } } });
    const { texts, plan } = await load(files, { smoke: true });
    expect([texts, plan.candidates]).toEqual([['2!'], [{ prompt: 'two', model: 'claude-sonnet-5-6' }]]);
    expect((await load(files)).texts).toHaveLength(4);
    expect(await refusal(withCsv('id,q\nb,1\n', { smoke: { cases: ['c'] } }), { smoke: true })).toContain(
      'No case has the id "c"',
    );
  });
});

test('a Python prompt gets, and a judge sees, the column that a parameter names in any spelling', async () => {
  const changes = { generate: { prompts: { ask: 'file://P.PY:ask' } }, grade: [{ type: 'factuality', value: 'x' }] };
  const hook = 'def ask(first_name, q):\n    return f"{first_name}: {q}"';
  const { texts, cases } = await load(withCsv('First Name,q,other\nAna,Why?,x\n', changes, { 'P.PY': hook }));
  expect([texts, cases[0].graders[0].options.inputs]).toEqual([['Ana: Why?'], ['First Name', 'q']]);
});
