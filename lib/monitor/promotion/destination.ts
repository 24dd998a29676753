import { resolve } from 'node:path';
import type { JsonObject } from '../../../schemas/json.ts';
import { appendRecords } from '../../datasets/append.ts';
import { matchingFiles } from '../../datasets/files.ts';
import { formatOf } from '../../datasets/format.ts';
import { shownPath } from '../../datasets/text.ts';
import { InputError } from '../../errors.ts';
import { contentHash } from '../../hash.ts';
import type { HookPool } from '../../hooks/pool.ts';
import { isHookFile } from '../../hooks/reference.ts';
import { asText, isObject } from '../../json.ts';
import { type CaseBuilder, caseBuilder } from '../../pipeline/case-builder.ts';
import { readConfigFile } from '../../pipeline/config-file.ts';
import type { Draft, DraftCase } from '../../pipeline/draft.ts';
import { pathOf } from '../../pipeline/files.ts';
import { type LoadOptions, withLoading } from '../../pipeline/loading.ts';
import { checkPipeline, datasetFiles, readNative } from '../../pipeline/native.ts';
import { planOf } from '../../pipeline/plan.ts';

/** The dataset that failures go into, as the pipeline reads it. */
export interface Destination {
  file: string;
  builder: CaseBuilder;
  groupBy: string[];
  /** Whether the dataset's `output` column is what gets graded. */
  holdsOutputs: boolean;
  hasCodeGraders: boolean;
  /** Whether the file holds only text, as a CSV does. */
  isTabular: boolean;
  /** Reads the dataset as it is now. */
  survey(): Promise<Survey>;
  /** The same for two cases that put the same request to the candidates. */
  keyOf(item: DraftCase): Promise<string>;
}

export interface Survey {
  keys: Set<string>;
  columns: Set<string>;
  /** Columns that every case has. */
  fullColumns: Set<string>;
  /** Columns that hold something other than text, such as null or numbers. */
  typedColumns: Set<string>;
}

/** The caller closes `hooks`. */
export function loadDestination(
  pipelineFile: string,
  { into, ...options }: LoadOptions & { into?: string },
): Promise<Destination & { hooks: HookPool }> {
  return withLoading(pipelineFile, options, async (loading) => {
    const pipeline = checkPipeline(await readConfigFile(loading.file));
    const draft = await readNative(pipeline, loading);
    const plan = await planOf(draft, loading);
    const builder = await caseBuilder(draft, plan, loading);
    const references = datasetFiles(pipeline).filter(({ value }) => !isHookFile(value));
    const files = await Promise.all(references.map(({ value }) => matchingFiles(pathOf(value, loading.folder))));
    const file = pickFile(files.flat(), into, loading.file);
    // With no records, this only checks that the format can be added to.
    await appendRecords(file, []);

    // An application may read any variable, and with no `generate` stage there is no prompt to go by.
    const goesByVariables = plan.models.some(({ kind }) => kind === 'hook' || kind === 'given');
    const keyOf = async (item: DraftCase): Promise<string> => {
      const bare = { ...item, id: '', graders: [], skipsSharedGraders: true, prompts: undefined, models: undefined };
      const { prompts, output, vars } = await builder.build(bare);
      const inputs = Object.entries(vars).filter(
        ([name, value]) => name !== 'id' && !builder.isAnswer(name) && value !== '',
      );
      return contentHash([prompts, asText(output), goesByVariables && asTexts(inputs)]);
    };
    return {
      file,
      builder,
      groupBy: plan.groupBy,
      holdsOutputs: draft.models.length === 0,
      hasCodeGraders: draft.graders.some(
        ({ value }) => isObject(value) && /javascript|python/.test(String(value.type)),
      ),
      isTabular: Boolean((await formatOf(file)).isTabular),
      survey: () => survey(draft, builder, keyOf),
      keyOf,
    };
  });
}

/** A CSV reads every value back as text. */
function asTexts(entries: [string, unknown][]): JsonObject {
  return Object.fromEntries(entries.map(([name, value]) => [name, asText(value)]));
}

function pickFile(files: string[], into: string | undefined, pipelineFile: string): string {
  const file = into === undefined ? files[0] : files.find((path) => path === resolve(into));
  if (file) return file;
  throw new InputError(
    files.length === 0
      ? `${shownPath(pipelineFile)} has no dataset file to add to. Name one under \`dataset.file\`; it can stand beside \`dataset.cases\`.`
      : `${into} is not part of the dataset. Use one of: ${files.map(shownPath).join(', ')}.`,
  );
}

async function survey(draft: Draft, builder: CaseBuilder, keyOf: Destination['keyOf']): Promise<Survey> {
  const [keys, typedColumns, counts] = [new Set<string>(), new Set<string>(), new Map<string, number>()];
  let cases = 0;
  for await (const item of draft.cases(builder.columns)) {
    cases += 1;
    keys.add(await keyOf(item));
    for (const [name, value] of Object.entries(item.vars)) {
      counts.set(name, (counts.get(name) ?? 0) + 1);
      if (typeof value !== 'string') typedColumns.add(name);
    }
  }
  const columns = [...counts.keys()];
  return {
    keys,
    columns: new Set(columns),
    fullColumns: new Set(columns.filter((name) => counts.get(name) === cases)),
    typedColumns,
  };
}
