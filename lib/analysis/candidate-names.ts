import type { Candidate } from '../../schemas/plan.ts';
import { InputError } from '../errors.ts';
import { quote } from '../text.ts';

/** Whether a candidate has the prompt and the model, where they are given. */
export function isAmong({ prompt, model }: Candidate, wanted: Partial<Candidate> = {}): boolean {
  return (wanted.prompt ?? prompt) === prompt && (wanted.model ?? model) === model;
}

/** As `candidateNamed` reads it. */
export function shortName({ prompt, model }: Candidate): string {
  return `${prompt}@${model}`;
}

/** Reads `prompt@model`, a prompt, a model, or a number from the report. Part of a model's name will do, if no other has it. */
export function candidateNamed(written: string, candidates: Candidate[]): Partial<Candidate> {
  const modelsLike = (part: string): string[] => {
    const models = [...new Set(candidates.map(({ model }) => model))];
    return models.includes(part) ? [part] : models.filter((model) => part !== '' && model.includes(part));
  };
  if (candidates.some(({ prompt }) => prompt === written)) return { prompt: written };
  const isNumber = /^#?\d+$/.test(written) && !candidates.some(({ model }) => model === written);
  const pairs = candidates.filter(({ prompt, model }, at) =>
    isNumber
      ? at + 1 === Number(written.replace('#', ''))
      : written.startsWith(`${prompt}@`) && modelsLike(written.slice(prompt.length + 1)).includes(model),
  );
  const models = isNumber ? [] : modelsLike(written).map((model) => ({ model }));
  const [only, ...others] = pairs.length > 0 ? pairs.map(({ prompt, model }) => ({ prompt, model })) : models;
  if (only && others.length === 0) return only;

  const listed = candidates.slice(0, 12).map((candidate, at) => `\n  ${at + 1}  ${shortName(candidate)}`);
  const problem = only ? 'could mean several models' : 'names no candidate';
  throw new InputError(
    `${quote(written)} ${problem}. Give a prompt, a model, or one of these by name or number:${listed.join('')}`,
  );
}
