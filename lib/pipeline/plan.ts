import { type Candidate, type Gate, GIVEN, type Model, type Plan } from '../../schemas/plan.ts';
import { InputError } from '../errors.ts';
import { quote, suggest } from '../text.ts';
import type { Draft, DraftPrompt, Loading } from './draft.ts';
import { loadModels } from './models.ts';
import { at } from './place.ts';

export async function planOf(draft: Draft, loading: Loading): Promise<Plan> {
  const { name, description, groupBy, prices, script, reportFiles } = draft;
  const common = { name, description, file: loading.file, groupBy, prices, script, reportFiles };
  const gate = gateOf(draft, loading);
  if (draft.models.length === 0) {
    return {
      ...common,
      prompts: [{ name: GIVEN, source: '', form: 'text' }],
      models: [{ kind: 'given', label: GIVEN }],
      candidates: [{ prompt: GIVEN, model: GIVEN }],
      repeats: loading.overrides.repeats ?? 1,
      gate,
    };
  }

  const { overrides } = loading;
  const prompts = pickPrompts(draft.prompts, overrides.prompts ?? (overrides.smoke ? draft.smoke.prompts : undefined));
  const models = await loadModels(draft.models, prices, loading);
  const candidates = await pair(draft, prompts, models);
  return {
    ...common,
    prompts: prompts
      .filter((prompt) => candidates.some((candidate) => candidate.prompt === prompt.name))
      .map(({ name, source, form, nullText }) => ({ name, source, form, nullText })),
    models: models.filter(({ label }) => candidates.some(({ model }) => model === label)),
    candidates,
    repeats: overrides.repeats ?? draft.repeats,
    gate,
  };
}

/** Whether `wanted` is one of the names, or their start followed by `*` or before a colon. */
export function answersTo(names: string[], wanted: string): boolean {
  const start = wanted.endsWith('*') ? wanted.slice(0, -1) : `${wanted}:`;
  return names.some((name) => name === wanted || name.startsWith(start));
}

export function pickPrompts(prompts: DraftPrompt[], names: string[] | undefined): DraftPrompt[] {
  if (!names) return prompts;
  const isNamed = ({ name, aliases = [] }: DraftPrompt, wanted: string): boolean =>
    answersTo([name, ...aliases], wanted);
  const unknown = names.find((wanted) => !prompts.some((prompt) => isNamed(prompt, wanted)));
  if (unknown === undefined) return prompts.filter((prompt) => names.some((wanted) => isNamed(prompt, wanted)));
  const known = prompts.map(({ name }) => name);
  throw new InputError(`There is no prompt named ${quote(unknown)}. ${suggest(unknown, known)}`);
}

async function pair(draft: Draft, prompts: DraftPrompt[], models: Model[]): Promise<Candidate[]> {
  const answered = await Promise.all(
    draft.models.map((model) => at(model.place, () => pickPrompts(draft.prompts, model.prompts))),
  );
  const candidates = prompts.flatMap((prompt) =>
    models
      .filter((_, index) => answered[index]?.includes(prompt))
      .map(({ label }) => ({ prompt: prompt.name, model: label })),
  );
  if (candidates.length === 0) throw new InputError('No model answers the prompts that were picked. Pick others.');
  return candidates;
}

function gateOf({ gate, smoke }: Draft, { overrides }: Loading): Gate {
  if (!overrides.smoke) return { ...gate, minPassRate: overrides.minPassRate ?? gate.minPassRate };
  return { needs: 'every', minPassRate: overrides.minPassRate ?? smoke.minPassRate ?? gate.minPassRate };
}
