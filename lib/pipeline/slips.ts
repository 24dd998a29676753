import { isObject } from '../json.ts';
import { quote } from '../text.ts';
import type { Draft, DraftPrompt } from './draft.ts';
import type { Prompter } from './prompter.ts';

const BARE_PATH = /^\S+\.(?:txt|md|j2|json|ya?ml|py|[jt]s)(?::\w+)?$/;

/** Warnings for what is valid but seldom meant, and would be paid for all the same. `columns` are a case's variables. */
export function likelySlips(draft: Draft, prompters: Prompter[], columns: string[]): string[] {
  const inputs = columns.filter((name) => name !== 'id');
  const prompts = draft.prompts.filter(({ hook }, at) => !hook && prompters[at]?.variables.length === 0);
  const graders = draft.graders.flatMap(({ value: grader, place }) =>
    isObject(grader) && grader.type === 'equals' && typeof grader.value === 'string' && inputs.includes(grader.value)
      ? `${place('value')}: This expects the word ${quote(grader.value)}. For that column's value, write "{{${grader.value}}}".`
      : [],
  );
  return [...(inputs.length > 0 ? prompts.map((prompt) => describeConstant(prompt, inputs)) : []), ...graders];
}

function describeConstant({ name, source, place }: DraftPrompt, inputs: string[]): string {
  const meant = source.match(/\{(\w+)\}/)?.[1] ?? inputs[0];
  const fix = BARE_PATH.test(source)
    ? `To read that file, write file://${source}.`
    : `A variable takes double braces: {{${meant}}}.`;
  return `${place()}: prompt ${quote(name)} reads no variable, so it is the same for every case. ${fix}`;
}
