import { z } from 'zod';
import type { Json, JsonObject } from '../../../schemas/json.ts';
import { InputError } from '../../errors.ts';
import { isFileReference } from '../../file-reference.ts';
import { asText, isObject } from '../../json.ts';
import type { CaseRecord, DraftCase, Loading } from '../draft.ts';
import { dereference, expandGlob } from '../files.ts';
import { flatCase } from '../flat-case.ts';
import { at, below, errorAt, itemsOf, type Written } from '../place.ts';
import { readRecords } from '../records.ts';
import { validate } from '../validate.ts';
import { type EnvFiller, withEnv } from './env.ts';
import { readPart } from './keys.ts';
import { isTest, type Test, testCase } from './test-case.ts';

const MOST_CASES_FROM_ONE_TEST = 1_000_000;

const generatorSchema = z.strictObject({ path: z.string(), config: z.json().optional() });

const scenarioSchema = z.strictObject({
  description: z.string().optional(),
  config: z.unknown().optional(),
  tests: z.unknown().optional(),
});

export interface TestReading extends Loading {
  fillEnv: EnvFiller;
  columns: string[];
}

/** The config's tests and then its scenarios, each laid over `defaults` and multiplied by its lists. */
export async function* readCases(
  { tests, scenarios }: Record<'tests' | 'scenarios', Written>,
  defaults: Test,
  reading: TestReading,
): AsyncGenerator<DraftCase> {
  if (itemsOf(tests.value, tests.place).length + itemsOf(scenarios.value, scenarios.place).length === 0) {
    yield* expand(defaults);
  }
  for await (const test of readTests(tests, reading)) yield* expand(merge(defaults, test));

  for (const listed of itemsOf(scenarios.value, scenarios.place)) {
    const document = withEnv(await at(listed.place, () => dereference(listed, reading.folder)), reading.fillEnv);
    for (const written of itemsOf(document.value, document.place)) {
      const scenario = readPart(scenarioSchema, written, {}, reading);
      const part = (key: 'config' | 'tests'): AsyncIterable<Test> =>
        readTests({ value: scenario[key] ?? [{}], place: below(written.place, key) }, reading);
      for await (const config of part('config')) {
        for await (const test of part('tests')) yield* expand(merge(merge(defaults, config), test));
      }
    }
  }
}

export async function readTest(
  written: Written,
  reading: Omit<TestReading, 'columns'>,
  folder = reading.folder,
): Promise<Test> {
  const test = await testCase(withEnv(written, reading.fillEnv), [...new Set([reading.folder, folder])], reading);
  return { ...test, fillable: new Set(Object.keys(test.vars)) };
}

async function* readTests({ value, place }: Written, reading: TestReading): AsyncGenerator<Test> {
  for (const item of itemsOf(value, place)) {
    const isFile = typeof item.value === 'string' || (isObject(item.value) && 'path' in item.value);
    if (!isFile) {
      yield readTest(item, reading);
      continue;
    }
    const { path, config } =
      typeof item.value === 'string' ? { path: item.value, config: undefined } : validate(generatorSchema, item);
    if (/^(?!file:)\w+:\/\//.test(path)) {
      throw errorAt(item.place(), 'evalpipe fetches no tests. Save them as CSV or JSONL, and name that file.');
    }
    for await (const record of readRecords({ ...item, value: path }, { columns: reading.columns, config }, reading)) {
      yield at(
        () => record.origin,
        () => fromRecord(record, reading),
      );
    }
  }
}

function fromRecord(record: CaseRecord, reading: TestReading): Test | Promise<Test> {
  const { fields, origin, folder } = record;
  if (isTest(record, ['vars', 'assert', 'providerOutput'])) {
    return readTest({ value: fields, place: () => origin }, reading, folder);
  }
  return { ...flatCase(record), folders: [...new Set([reading.folder, folder])], fillable: new Set() };
}

function merge(under: Test, over: Test): Test {
  const inherited = [...(under.fillable ?? [])].filter((name) => !(name in over.vars));
  return {
    ...under,
    ...over,
    vars: { ...under.vars, ...over.vars },
    fillable: new Set([...inherited, ...(over.fillable ?? [])]),
    metadata: under.metadata || over.metadata ? { ...under.metadata, ...over.metadata } : undefined,
    judgeOptions: { ...under.judgeOptions, ...over.judgeOptions },
    graders: [...under.graders, ...over.graders],
  };
}

/** A list of texts makes a case for each item, as a glob does for each file. Several of them multiply. */
async function* expand({ keepsLists, ...test }: Test): AsyncGenerator<DraftCase> {
  const choices =
    test.isTrusted && !keepsLists
      ? await at(
          () => test.origin,
          () => choicesOf(test),
        )
      : [];
  for (const vars of combinations(test.vars, choices)) {
    yield { ...test, vars, id: asText(vars.id ?? '').trim() || undefined, mayShareId: true };
  }
}

async function choicesOf({ vars, folders }: DraftCase): Promise<[string, Json[]][]> {
  const choices: [string, Json[]][] = [];
  for (const [name, value] of Object.entries(vars)) {
    const items = Array.isArray(value) && typeof value[0] === 'string' ? value : isFileReference(value) && [value];
    if (!items) continue;
    const expanded = await Promise.all(
      items.map((item) => (isFileReference(item) ? expandGlob(item, ...folders) : [item])),
    );
    choices.push([name, expanded.flat()]);
  }
  if (choices.reduce((total, [, items]) => total * items.length, 1) <= MOST_CASES_FROM_ONE_TEST) return choices;
  throw new InputError(
    'Its lists multiply to over a million cases. To keep them as lists, set options.disableVarExpansion.',
  );
}

function* combinations(vars: JsonObject, [first, ...rest]: [string, Json[]][]): Generator<JsonObject> {
  if (!first) yield vars;
  else for (const item of first[1]) yield* combinations({ ...vars, [first[0]]: item }, rest);
}
