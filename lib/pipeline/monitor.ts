import type { JsonObject } from '../../schemas/json.ts';
import type { MonitorSettings, Pipeline } from '../../schemas/pipeline.ts';
import type { Case, Plan } from '../../schemas/plan.ts';
import { shownPath } from '../datasets/text.ts';
import { isFileReference } from '../file-reference.ts';
import type { HookPool } from '../hooks/pool.ts';
import { isHookFile } from '../hooks/reference.ts';
import { asList, asText, isObject } from '../json.ts';
import { stringsIn } from '../prompts/strings.ts';
import { isTemplate } from '../prompts/template.ts';
import { caseBuilder } from './case-builder.ts';
import { CaseGraders, NO_TEMPLATE_IN_CODE } from './case-graders.ts';
import { isPromptfoo, readConfigFile } from './config-file.ts';
import type { Draft, DraftCase, Loading } from './draft.ts';
import { pathOf } from './files.ts';
import { hashOf } from './identify.ts';
import { type LoadOptions, withLoading } from './loading.ts';
import { checkPipeline, datasetFiles, readCommon, readPromptsAndSystem } from './native.ts';
import { below, errorAt, itemsOf, type Written } from './place.ts';
import { planOf } from './plan.ts';
import { type Prompter, promptersOf } from './prompter.ts';

export interface TrafficRecord {
  fields: JsonObject;
  /** Such as `logs/2027-01-03.jsonl:12`. */
  origin: string;
}

export interface LoadedMonitor {
  /** One candidate, whose outputs come with the traffic. */
  plan: Plan;
  /** As the file has them, with no defaults. `traffic` is relative to the plan's folder. */
  settings: MonitorSettings;
  /** The monitor's graders as written: what a baseline is comparable under. */
  graders: unknown[];
  /** The columns that the monitor is known to use. */
  columns: string[];
  /** The absolute path of the pipeline's first dataset file, or null where its cases are inline or made by a hook. */
  datasetFile: string | null;
  /**
   * Takes every field as plain text. Throws an `InputError` for a record with no `output`, or without a variable that a
   * grader needs. The id is the record's own or a hash of its variables, so it is for the caller to keep ids unique.
   */
  caseOf(record: TrafficRecord): Promise<Case>;
}

/** Reads a pipeline's `monitor` section. The caller closes `hooks`. */
export function loadMonitor(file: string, options: LoadOptions): Promise<LoadedMonitor & { hooks: HookPool }> {
  return withLoading(file, options, async (loading) => {
    const document = await readConfigFile(loading.file);
    const pipeline = isPromptfoo(loading.file, document) ? undefined : checkPipeline(document);
    const { grade = [], group_by, ...settings } = pipeline?.value.monitor ?? {};
    if (!pipeline || grade.length === 0) {
      const advice = 'Add `monitor: { grade: [...] }` to a pipeline file, with graders that need no expected answer.';
      throw errorAt(shownPath(loading.file), `There is nothing to monitor with. ${advice}`);
    }
    const common = await readCommon(pipeline, loading);
    const draft: Draft = {
      ...common,
      groupBy: group_by === undefined ? common.groupBy : asList(group_by),
      prompts: [],
      models: [],
      repeats: 1,
      gate: { minPassRate: null, needs: 'every' },
      smoke: {},
      graders: itemsOf(grade, below(document.place, 'monitor', 'grade')),
      async *cases() {},
    };
    const plan = await planOf(draft, loading);
    await checkAhead(draft.graders, plan, loading);
    const builder = await caseBuilder(draft, plan, loading, await productionPrompters(pipeline, file, options));
    const dataset = datasetFiles(pipeline).find(({ value }) => !isHookFile(value));
    return {
      plan,
      settings,
      graders: grade,
      columns: [...builder.columns, 'id', 'output'],
      datasetFile: dataset ? pathOf(dataset.value, loading.folder) : null,
      async caseOf(record): Promise<Case> {
        const item = untrustedCase(record);
        return builder.build({ ...item, id: asText(item.vars.id ?? '').trim() || hashOf(item) });
      },
    };
  });
}

/** Read apart from the monitor's hooks, since a change to one of those starts a new baseline and a new prompt must not. */
async function productionPrompters(
  pipeline: Written<Pipeline>,
  file: string,
  options: LoadOptions,
): Promise<Prompter[]> {
  const { prompters, hooks } = await withLoading(file, options, async (loading) => ({
    prompters: await promptersOf(await readPromptsAndSystem(pipeline, loading), loading),
  }));
  await hooks.close();
  return prompters;
}

function untrustedCase({ fields: { output, ...vars }, origin }: TrafficRecord): DraftCase {
  if (output === undefined) throw errorAt(origin, 'There is no `output` to grade. Log each reply under that name.');
  return { origin, folders: [], isTrusted: false, vars, output, graders: [] };
}

/** A fault in the pipeline must stop the night, and not pass for a fault in each record. */
async function checkAhead(graders: Written[], plan: Plan, loading: Loading): Promise<void> {
  const pasting = graders.find(({ value }) => pastesIntoCode(value));
  if (pasting) throw errorAt(pasting.place('value'), NO_TEMPLATE_IN_CODE);
  const fixed = graders.filter(({ value }) => !stringsIn(value).some((text) => isTemplate(text) || isTextFile(text)));
  // Which variables the traffic has is not known yet, so any name that a grader mentions counts as one.
  const vars = Object.fromEntries(fixed.flatMap(({ value }) => stringsIn(value)).map((name) => [name, '']));
  const item = untrustedCase({ fields: { output: '' }, origin: shownPath(loading.file) });
  await new CaseGraders(fixed, plan, loading).of(item, vars, []);
}

function isTextFile(text: string): boolean {
  return isFileReference(text) && !isHookFile(text);
}

function pastesIntoCode(grader: unknown): boolean {
  if (!isObject(grader)) return false;
  const isCode = /^(not-)?(javascript|python)$/.test(String(grader.type));
  return (isCode && /\{[{%]/.test(asText(grader.value))) || asList(grader.assert).some(pastesIntoCode);
}
