import { z } from 'zod';
import type { Json, JsonObject } from '../../../schemas/json.ts';
import { jsonObjectSchema } from '../../../schemas/pipeline.ts';
import { FILE, isFileReference } from '../../file-reference.ts';
import { isObject } from '../../json.ts';
import { nearest } from '../../text.ts';
import type { CaseRecord, DraftCase, DraftGrader, Loading } from '../draft.ts';
import { expandGlob, pathOf, readDocument } from '../files.ts';
import { defined } from '../params.ts';
import { at, below, itemsOf, type Written } from '../place.ts';
import { validate } from '../validate.ts';
import { namesSchema, type OtherKeys, readPart } from './keys.ts';

const testSchema = z.strictObject({
  description: z.coerce.string().optional(),
  vars: z.union([jsonObjectSchema, namesSchema]).default({}),
  assert: z.union([z.array(z.unknown()), z.string().startsWith(FILE)]).default([]),
  threshold: z.number().optional(),
  metadata: jsonObjectSchema.optional(),
  options: jsonObjectSchema.default({}),
  providers: namesSchema.optional(),
  prompts: namesSchema.optional(),
  providerOutput: z.json().optional(),
});

const OTHER_TEST_KEYS: OtherKeys = {
  refused: {
    provider: 'List it under the top-level `providers`, and pick it here with `providers: [its label]`.',
    assertScoringFunction: 'Use weights with a `threshold`, or one javascript or python assertion.',
  },
};

const optionsSchema = z.strictObject({
  transform: z.string().optional(),
  postprocess: z.string().optional(),
  transformVars: z.string().optional(),
  prefix: z.string().optional(),
  suffix: z.string().optional(),
  provider: z.union([z.string(), jsonObjectSchema]).optional(),
  rubricPrompt: z.json().optional(),
  disableVarExpansion: z.boolean().optional(),
  disableDefaultAsserts: z.boolean().optional(),
});

const OTHER_OPTIONS: OtherKeys = {
  passedOver: ['runSerially', 'disableConversationVar', 'showThinking'],
  refused: {
    storeOutputAs: 'Cases run independently. Write the earlier turns into the prompt, as messages.',
    repeat: 'Repeat every case alike, with evaluateOptions.repeat or --repeats.',
    factuality: 'Say which differences are acceptable in an llm-rubric.',
  },
};

export interface Test extends DraftCase {
  keepsLists?: boolean;
}

/** Whether a record is a promptfoo test. Were one taken for plain variables, its assertions would go unchecked. */
export function isTest({ fields, isTabular }: CaseRecord, telltaleKeys: string[] = []): boolean {
  // A promoted record is data, whatever keys production gave it.
  if (isTabular || fields.__origin) return false;
  if (telltaleKeys.some((key) => key in fields)) return true;
  const isAssertList = ([key, value]: [string, unknown]): boolean =>
    Array.isArray(value) && value.some((item) => isObject(item) && 'type' in item) && !!nearest(key, ['assert']);
  return isObject(fields.vars) || Object.entries(fields).some(isAssertList);
}

export async function testCase(written: Written, folders: string[], loading: Loading): Promise<Test> {
  const { place } = written;
  const test = readPart(testSchema, written, OTHER_TEST_KEYS, loading);
  const options = readPart(
    optionsSchema,
    { value: test.options, place: below(place, 'options') },
    OTHER_OPTIONS,
    loading,
  );
  const { vars: writtenVars } = test;
  const vars = Array.isArray(writtenVars)
    ? await at(below(place, 'vars'), () => readVars(writtenVars, folders))
    : writtenVars;
  return defined({
    origin: place(),
    folders,
    isTrusted: true,
    description: test.description,
    vars,
    transformVars: options.transformVars,
    metadata: test.metadata,
    output: test.providerOutput,
    graders: await readAssertions({ value: test.assert, place: below(place, 'assert') }, folders),
    skipsSharedGraders: options.disableDefaultAsserts,
    judgeOptions: defined({ rubricPrompt: options.rubricPrompt, provider: judgeOf(options.provider) }) as JsonObject,
    threshold: test.threshold,
    transform: options.transform ?? options.postprocess,
    prefix: options.prefix,
    suffix: options.suffix,
    prompts: test.prompts,
    models: test.providers,
    keepsLists: options.disableVarExpansion,
  });
}

async function readVars(references: string[], folders: string[]): Promise<JsonObject> {
  const files = (await Promise.all(references.map((reference) => expandGlob(reference, ...folders)))).flat();
  const documents = await Promise.all(files.map((file) => readDocument(pathOf(file, ...folders))));
  return Object.assign({}, ...documents.map((document) => validate(jsonObjectSchema, document)));
}

async function readAssertions({ value, place }: Written, folders: string[]): Promise<DraftGrader[]> {
  const lists = itemsOf(value, place).map(async (item) => {
    const { value: reference } = item;
    if (!isFileReference(reference)) return [item];
    const document = await at(item.place, () => readDocument(pathOf(reference, ...folders)));
    return itemsOf(document.value, document.place);
  });
  return (await Promise.all(lists)).flat();
}

/** `provider` may name one for each kind of grading, and a judge is the one for text. */
function judgeOf(provider: Json | undefined): Json | undefined {
  return isObject(provider) && !('id' in provider) ? provider.text : provider;
}
