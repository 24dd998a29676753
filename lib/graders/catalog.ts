import * as all from './all.ts';
import type { GraderType } from './define.ts';

export const GRADER_TYPES: ReadonlyMap<string, GraderType> = new Map(
  Object.values(all)
    .flat()
    .map((grader) => [grader.type, grader]),
);

/** promptfoo's second names. */
export const ALIASES: ReadonlyMap<string, string> = new Map([['model-graded-factuality', 'factuality']]);

/** promptfoo's assertions that have no grader here, each with the grader that comes nearest. */
export const UNSUPPORTED: ReadonlyMap<string, string> = new Map(
  Object.entries({
    'llm-rubric': [
      ...['similar', 'answer-relevance', 'context-faithfulness', 'context-recall', 'context-relevance', 'moderation'],
      ...['conversation-relevance', 'search-rubric', 'agent-rubric', 'classifier', 'guardrails'],
    ],
    judge: ['g-eval', 'select-best', 'max-score', 'pi'],
    'rouge-n': ['bleu', 'gleu', 'meteor'],
    'is-json': [
      'tool-call-f1',
      'is-valid-function-call',
      'is-valid-openai-function-call',
      'is-valid-openai-tools-call',
    ],
    javascript: ['webhook', 'ruby', 'is-html', 'contains-html', 'perplexity', 'perplexity-score'],
  }).flatMap(([nearest, types]) => types.map((type): [string, string] => [type, nearest])),
);

export function typeNamed(type: string): GraderType | undefined {
  return GRADER_TYPES.get(ALIASES.get(type) ?? type);
}
