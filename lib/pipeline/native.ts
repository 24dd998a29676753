import { parse } from 'node:path';
import { type Pipeline, pipelineSchema } from '../../schemas/pipeline.ts';
import { type Script, scriptSchema } from '../../schemas/simulation.ts';
import { isFileReference } from '../file-reference.ts';
import { asList, asText } from '../json.ts';
import { checkShapes } from './case-graders.ts';
import type { CaseRecord, Draft, DraftCase, DraftModel, DraftPrompt, Loading } from './draft.ts';
import { dereference } from './files.ts';
import { flatCase } from './flat-case.ts';
import { pickModels } from './models.ts';
import { textOf } from './params.ts';
import { at, below, errorAt, itemsOf, type Place, type Written } from './place.ts';
import { readPromptSource } from './prompt-sources.ts';
import { isTest, testCase } from './promptfoo/test-case.ts';
import { readRecords } from './records.ts';
import { validate } from './validate.ts';

type Generate = NonNullable<Pipeline['generate']>;
type WrittenModel = Exclude<Exclude<NonNullable<Generate['models']>, string>[number], string>;

export function checkPipeline(document: Written): Written<Pipeline> {
  const value = validate(pipelineSchema, document);
  checkShapes(itemsOf(value.monitor?.grade, below(document.place, 'monitor', 'grade')));
  return { value, place: document.place };
}

/** Reads a pipeline file into a draft. */
export async function readNative(written: Written<Pipeline>, loading: Loading): Promise<Draft> {
  const { value: pipeline, place } = written;
  const { generate, smoke = {} } = pipeline;
  const { models, prompts } = loading.overrides;
  if (!pipeline.dataset)
    throw errorAt(place(), 'There is no `dataset`. Add one, such as `dataset: { file: cases.csv }`.');
  if (!generate && (models ?? prompts)) {
    throw errorAt(
      place(),
      'There is no `generate` stage for --models or --prompts to change. Add one, or leave them off.',
    );
  }
  const smokeCases = Array.isArray(smoke.cases) ? smoke.cases.map(String) : smoke.cases;
  return {
    ...(await readCommon(written, loading)),
    ...(await readPromptsAndSystem(written, loading)),
    models: generate ? readModels(generate, written, loading) : [],
    repeats: generate?.repeats ?? 1,
    gate: { minPassRate: pipeline.select?.min_pass_rate ?? null, needs: 'some' },
    smoke: {
      cases: smokeCases === undefined ? undefined : { value: smokeCases, place: below(place, 'smoke', 'cases') },
      minPassRate: smoke.min_pass_rate,
      prompts: smoke.prompts === undefined ? undefined : asList(smoke.prompts),
    },
    graders: itemsOf(pipeline.grade, below(place, 'grade')),
    cases: (columns) => readCases(written, generate ? columns : [...columns, 'output'], loading),
  };
}

/** What a pipeline's runs and its monitor's nights share. */
export async function readCommon(
  { value: pipeline, place }: Written<Pipeline>,
  { file, folder }: Loading,
): Promise<Pick<Draft, 'name' | 'description' | 'groupBy' | 'prices' | 'script' | 'reportFiles'>> {
  return {
    name: pipeline.name ?? parse(file).name,
    description: pipeline.description ?? null,
    groupBy: asList(pipeline.aggregate?.group_by),
    prices: pipeline.prices ?? {},
    script: await readScript({ value: pipeline.simulate, place: below(place, 'simulate') }, folder),
    reportFiles: [],
  };
}

export async function readPromptsAndSystem(
  { value: { generate }, place }: Written<Pipeline>,
  loading: Loading,
): Promise<Pick<Draft, 'prompts' | 'system'>> {
  if (!generate) return { prompts: [] };
  const systemPlace = below(place, 'generate', 'system');
  const system = await at(systemPlace, () => textOf(generate.system ?? '', loading.folder));
  return {
    prompts: await readPrompts(generate, below(place, 'generate', 'prompts'), loading),
    system: system ? { value: system, place: systemPlace } : undefined,
  };
}

export function readScript(written: Written, folder: string): Promise<Script> {
  return at(written.place, async () => validate(scriptSchema.default([]), await dereference(written, folder)));
}

export function datasetFiles({ value: { dataset }, place }: Written<Pipeline>): Written<string>[] {
  if (typeof dataset === 'string') return itemsOf(dataset, below(place, 'dataset'));
  return itemsOf(dataset?.file, below(place, 'dataset', 'file'));
}

async function readPrompts({ prompts }: Generate, place: Place, loading: Loading): Promise<DraftPrompt[]> {
  const read: DraftPrompt[] = [];
  for (const [name, written] of Object.entries(prompts)) {
    const own = below(place, name);
    read.push({ name, place: own, ...(await at(own, () => readPromptSource(written, loading))) });
  }
  if (read.length === 0)
    throw errorAt(place(), 'There are no prompts. Add one, as in `basic: "Summarize {{article}}"`.');
  return read;
}

function readModels(
  generate: Generate,
  { value: { smoke }, place }: Written<Pipeline>,
  { overrides }: Loading,
): DraftModel[] {
  const { prompts: _prompts, repeats: _repeats, models, system, ...shared } = generate;
  const listed = itemsOf<string | WrittenModel>(models, below(place, 'generate', 'models')).map((model) => ({
    ...model,
    value: typeof model.value === 'string' ? { id: model.value } : model.value,
  }));
  const forSmoke = overrides.smoke && smoke?.models ? asList(smoke.models) : undefined;
  const picked = pickModels(
    listed,
    overrides.models ?? forSmoke,
    overrides.models ? '--models' : place('smoke', 'models'),
  );
  if (picked.length === 0) throw errorAt(place('generate'), 'There are no `models`. List some, or give --models.');

  return picked.map((model) => {
    const { id, label, region, config, transform, ...settings }: WrittenModel = { ...shared, ...model.value };
    if (system && settings.system) {
      throw errorAt(model.place('system'), 'Both `generate` and this model have a `system`. Keep one of them.');
    }
    if (config && !isFileReference(id)) {
      throw errorAt(
        model.place('config'),
        "Only an application takes a `config`. Write this model's settings beside its `id`.",
      );
    }
    return { id, label, region, config, transform, settings, place: model.place };
  });
}

async function* readCases(written: Written<Pipeline>, columns: string[], loading: Loading): AsyncGenerator<DraftCase> {
  const { dataset, generate } = written.value;
  const read = (record: CaseRecord): Promise<DraftCase> =>
    at(
      () => record.origin,
      async () => {
        const place = (): string => record.origin;
        const item = isTest(record)
          ? await testCase({ value: record.fields, place }, [record.folder], loading)
          : flatCase(record);
        const id = asText(item.vars.id ?? '').trim();
        if (id) item.id = id;
        return generate ? item : withOutput(item);
      },
    );

  for (const file of datasetFiles(written)) {
    for await (const record of readRecords(file, { columns }, loading)) yield read(record);
  }
  const inline = typeof dataset === 'object' ? dataset.cases : undefined;
  for (const { value: fields, place } of itemsOf(inline, below(written.place, 'dataset', 'cases'))) {
    yield read({ fields, origin: place(), folder: loading.folder, isTabular: false });
  }
}

/** Moves the `output` column out of the variables, to be graded as it stands. */
function withOutput(item: DraftCase): DraftCase {
  const { output = item.output, ...vars } = item.vars;
  if (output !== undefined) return { ...item, vars, output };
  throw errorAt(
    item.origin,
    'There is no `output` to grade. Add that column, or a `generate` stage that makes outputs.',
  );
}
