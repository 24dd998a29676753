import type { Candidate, Case, Plan, RenderedPrompt } from '../../schemas/plan.ts';
import { buildRequest } from '../claude/request.ts';
import { problemWith } from '../claude/request-rules.ts';
import { InputError } from '../errors.ts';
import { isObject } from '../json.ts';
import { stringsIn } from '../prompts/strings.ts';
import { variablesOf } from '../prompts/template.ts';
import { quote, suggest } from '../text.ts';
import { CaseGraders } from './case-graders.ts';
import type { Draft, DraftCase, Loading } from './draft.ts';
import { loadHook } from './files.ts';
import { kindsOf, type NamedCase } from './identify.ts';
import { defaultLabel } from './models.ts';
import { defined } from './params.ts';
import { at, errorAt } from './place.ts';
import { answersTo, pickPrompts } from './plan.ts';
import { type Prompter, promptersOf } from './prompter.ts';
import { likelySlips } from './slips.ts';
import { loadVariables } from './variables.ts';

/** Makes a checked `Case` of a draft one. */
export interface CaseBuilder {
  /** The variables that the pipeline is known to use. */
  columns: string[];
  /** Whether a variable holds an expected answer: a grader compares with it, and no prompt reads it. */
  isAnswer(variable: string): boolean;
  build(item: NamedCase): Promise<Case>;
}

/** `inProduction` are the prompts that made outputs which come with the cases. They say which variables are inputs. */
export async function caseBuilder(
  draft: Draft,
  plan: Plan,
  loading: Loading,
  inProduction: Prompter[] = [],
): Promise<CaseBuilder> {
  const prompters = await promptersOf(draft, loading);
  const readers = [...prompters, ...inProduction];
  const graders = new CaseGraders(draft.graders, plan, loading);
  const compared = new Set(draft.graders.flatMap(({ value }) => comparedVariables(value)));
  const isAnswer = (name: string): boolean => compared.has(name) && !prompters.some(({ uses }) => uses(name));
  let isFirst = true;

  const build = async (item: NamedCase): Promise<Case> => {
    const { id, origin, description, metadata, output, threshold } = item;
    const { vars, attachments } = await loadVariables(item, isAnswer, loading);
    const candidates = candidatesFor(item, draft, plan, loading);
    const inputs = { vars, attachments, prefix: item.prefix, suffix: item.suffix };
    const prompts = await Promise.all(
      prompters.flatMap((prompter, index) => {
        const own = (candidates ?? plan.candidates).filter(({ prompt }) => prompt === prompter.name);
        const place = (): string =>
          `${draft.prompts[index]?.place()}: prompt ${quote(prompter.name)}, for the case at ${origin}`;
        return own.length === 0
          ? []
          : at(place, () => renderChecked(prompter, inputs, own, plan, output === undefined));
      }),
    );
    const names = Object.keys(vars);
    if (isFirst && !item.prefix && !item.suffix) likelySlips(draft, prompters, names).forEach(loading.warn);
    isFirst = false;
    const used = names.filter((name) => readers.some(({ uses }) => uses(name)));
    const shown =
      used.length > 0 || isAllTemplates(draft) ? used : names.filter((name) => name !== 'id' && !isAnswer(name));
    return defined({
      id,
      origin,
      description,
      vars,
      kinds: kindsOf(item, plan.groupBy),
      metadata,
      attachments,
      prompts: Object.fromEntries(prompts),
      candidates,
      output,
      transform: item.transform === undefined ? undefined : await loadHook(loading, item.transform, 'transform'),
      graders: await graders.of(item, vars, shown),
      threshold,
    });
  };

  const inGraders = draft.graders.flatMap(({ value }) => [
    ...stringsIn(value).flatMap(variablesOf),
    ...inputsOf(value),
  ]);
  return {
    columns: [...new Set([...readers.flatMap(({ variables }) => variables), ...inGraders, ...plan.groupBy])],
    isAnswer,
    build: (item) =>
      at(
        () => item.origin,
        () => build(item),
      ),
  };
}

function isAllTemplates({ prompts }: Draft): boolean {
  return prompts.length > 0 && prompts.every(({ form }) => form !== 'hook');
}

function comparedVariables(grader: unknown): string[] {
  if (!isObject(grader)) return [];
  const inner = Array.isArray(grader.assert) ? grader.assert.flatMap(comparedVariables) : [];
  const isRubric = /rubric|closedqa|judge/.test(String(grader.type));
  return [...inner, ...(isRubric ? [] : stringsIn(grader.value).flatMap(variablesOf))];
}

function inputsOf(grader: unknown): string[] {
  return isObject(grader) ? stringsIn(grader.inputs) : [];
}

async function renderChecked(
  prompter: Prompter,
  inputs: Parameters<Prompter['render']>[0],
  candidates: Candidate[],
  plan: Plan,
  isSent: boolean,
): Promise<[string, RenderedPrompt]> {
  const models = plan.models.filter(({ label }) => candidates.some(({ model }) => model === label));
  const prompt = await prompter.render(inputs, models);
  for (const model of isSent ? models : []) {
    const problem =
      model.kind === 'claude' && problemWith(buildRequest(model, prompt.byModel?.[model.label] ?? prompt));
    if (problem) throw new InputError(problem);
  }
  return [prompter.name, prompt];
}

function candidatesFor(item: DraftCase, draft: Draft, plan: Plan, { overrides }: Loading): Candidate[] | undefined {
  // A case's list of models names those of the file, and --models has replaced them.
  const wanted = overrides.models ? undefined : item.models;
  if (!item.prompts && !wanted) return undefined;
  const prompts = pickPrompts(draft.prompts, item.prompts).map(({ name }) => name);
  const labels = wanted?.flatMap((name) => {
    const named = draft.models.filter(({ id, label = '' }) => answersTo([label, id, defaultLabel(id)], name));
    if (named.length > 0) return named.map(({ id, label }) => label ?? defaultLabel(id));
    const known = plan.models.map(({ label }) => label);
    throw errorAt(item.origin, `There is no provider named ${quote(name)}. ${suggest(name, known)}`);
  });
  return plan.candidates.filter(({ prompt, model }) => prompts.includes(prompt) && (labels?.includes(model) ?? true));
}
