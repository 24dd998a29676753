import type { ResultId } from '../../schemas/journal.ts';
import type { Candidate, Case, Model, Plan, RenderedPrompt } from '../../schemas/plan.ts';

export function isSameCandidate(a: Candidate, b: Candidate): boolean {
  return a.prompt === b.prompt && a.model === b.model;
}

export function candidatesOf(plan: Plan, { candidates }: Case): Candidate[] {
  if (!candidates) return plan.candidates;
  return plan.candidates.filter((candidate) => candidates.some((chosen) => isSameCandidate(candidate, chosen)));
}

/** Every result that a case calls for, or `only` those of the candidates at these places in the plan. */
export function resultsOf(plan: Plan, item: Case, only?: number[]): ResultId[] {
  const isWanted = (candidate: Candidate): boolean => only?.includes(plan.candidates.indexOf(candidate)) ?? true;
  return candidatesOf(plan, item)
    .filter(isWanted)
    .flatMap(({ prompt, model }) =>
      Array.from({ length: plan.repeats }, (_, repeat) => ({ caseId: item.id, prompt, model, repeat })),
    );
}

export function modelOf(plan: Plan, candidate: Candidate): Model {
  const model = plan.models.find(({ label }) => label === candidate.model);
  if (!model) throw new Error(`The plan has no model labelled ${candidate.model}.`);
  return model;
}

export function promptFor(
  { prompts }: Pick<Case, 'prompts'>,
  { prompt, model }: Candidate,
): RenderedPrompt | undefined {
  const shared = prompts[prompt];
  return shared?.byModel && Object.hasOwn(shared.byModel, model) ? shared.byModel[model] : shared;
}

export function resultKey({ caseId, prompt, model, repeat }: ResultId): string {
  return `${repeat}\0${prompt}\0${model}\0${caseId}`;
}
