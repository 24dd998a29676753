import { basename, parse, resolve } from 'node:path';
import { z } from 'zod';
import { priceSchema } from '../../../schemas/price.ts';
import { withoutScheme } from '../../file-reference.ts';
import { isObject } from '../../json.ts';
import { formatOfFile } from '../../reports/report.ts';
import type { Draft, Loading } from '../draft.ts';
import { dereference } from '../files.ts';
import { readScript } from '../native.ts';
import { at, below, type Written } from '../place.ts';
import { envFiller, withEnv } from './env.ts';
import { namesSchema, type OtherKeys, readPart } from './keys.ts';
import { readPrompts } from './prompts.ts';
import { readProviders } from './providers.ts';
import { resolveRefs } from './refs.ts';
import { readCases, readTest } from './tests.ts';

const readLater = z.unknown().optional();

const configSchema = z.strictObject({
  $schema: readLater,
  description: z.coerce.string().optional(),
  prompts: readLater,
  providers: readLater,
  targets: readLater,
  tests: readLater,
  defaultTest: readLater,
  scenarios: readLater,
  env: readLater,
  evaluateOptions: readLater,
  commandLineOptions: readLater,
  assertionTemplates: readLater,
  definitions: readLater,
  outputPath: namesSchema.default([]),
  prices: z.record(z.string(), priceSchema).optional(),
  simulate: readLater,
});

const OTHER_KEYS: OtherKeys = {
  passedOver: ['tags', 'metadata', 'derivedMetrics', 'sharing', 'writeLatestResults', 'tracing'],
  refused: {
    redteam: 'Red teaming is left to promptfoo. Remove it to run the tests alone.',
    extensions: 'Run set-up and clean-up around the command, or in the hooks that need them.',
    nunjucksFilters: 'Build the text in a prompt function: file://prompts.js:fn.',
    basePath: 'Write paths relative to the config.',
  },
};

const runOptionsSchema = z.strictObject({ repeat: z.int().positive().optional(), grader: z.string().optional() });

const SET_BY_FLAG = 'Choose with --models, --prompts, --limit or --smoke.';

const OTHER_RUN_OPTIONS: OtherKeys = {
  passedOver: [
    ...['maxConcurrency', 'delay', 'cache', 'timeoutMs', 'maxEvalTimeMs', 'showProgressBar', 'progressBar', 'verbose'],
    ...[
      'table',
      'tableCellMaxLength',
      'share',
      'write',
      'watch',
      'envPath',
      'interactiveProviders',
      'generateSuggestions',
    ],
  ],
  refused: Object.fromEntries(
    ['filterFirstN', 'filterPattern', 'filterProviders', 'filterSample', 'filterMetadata'].map((key) => [
      key,
      SET_BY_FLAG,
    ]),
  ),
};

/** Reads a promptfoo config into a draft. */
export async function readPromptfoo(document: Written, loading: Loading): Promise<Draft> {
  const { file, folder, warn } = loading;
  const config = readPart(configSchema, await resolveRefs(document, folder), OTHER_KEYS, loading);
  const fillEnv = envFiller(config.env);
  const part = (key: keyof typeof config): Written => ({ value: config[key], place: below(document.place, key) });
  const runOptions = (key: 'evaluateOptions' | 'commandLineOptions'): z.infer<typeof runOptionsSchema> =>
    readPart(runOptionsSchema.default({}), part(key), OTHER_RUN_OPTIONS, loading);
  const { repeat = 1, grader } = { ...runOptions('evaluateOptions'), ...runOptions('commandLineOptions') };
  if (isObject(config.env)) warn('`env` fills in {{env.X}} only: credentials and hooks go by the real environment.');

  const { models, prices } = await readProviders(part(config.targets ? 'targets' : 'providers'), fillEnv, loading);
  const { value = {}, place } = await at(part('defaultTest').place, () => dereference(part('defaultTest'), folder));
  const { graders, description: _description, ...defaults } = await readTest({ value, place }, { ...loading, fillEnv });
  const { name } = parse(file);
  return {
    name: name === 'promptfooconfig' ? basename(folder) : name,
    description: config.description ?? null,
    groupBy: [],
    prices: { ...prices, ...config.prices },
    script: await readScript(part('simulate'), folder),
    reportFiles: await at(part('outputPath').place, () => reportFilesOf(config.outputPath.map(fillEnv), loading)),
    prompts: await readPrompts(withEnv(part('prompts'), fillEnv), fillEnv, loading),
    models,
    repeats: repeat,
    gate: { minPassRate: 1, needs: 'every' },
    smoke: {},
    graders,
    cases: (columns) =>
      readCases(
        { tests: part('tests'), scenarios: part('scenarios') },
        { ...defaults, judgeOptions: { ...defaults.judgeOptions, ...(grader && { provider: grader }) }, graders: [] },
        { ...loading, fillEnv, columns },
      ),
  };
}

function reportFilesOf(paths: string[], { folder, warn }: Loading): string[] {
  return paths.flatMap((path) => {
    if (formatOfFile(path)) return resolve(folder, withoutScheme(path));
    warn(`The outputPath ${path} is passed over: evalpipe has no such report. See \`evalpipe report --help\`.`);
    return [];
  });
}
