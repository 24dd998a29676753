import { assertSet } from './assert-set.ts';
import { cost, finishReason, latency } from './call.ts';
import { codeGraders } from './code.ts';
import type { GraderType } from './define.ts';
import { containsJson, isJson } from './formats/json.ts';
import { containsSql, isSql } from './formats/sql.ts';
import { isPython, isRegex } from './formats/syntax.ts';
import { containsXml, isXml } from './formats/xml.ts';
import { judge } from './judge/criteria.ts';
import { rubricGraders } from './judge/rubric.ts';
import { containsGraders, startsWith } from './text/contains.ts';
import { equals } from './text/equals.ts';
import { isRefusal } from './text/is-refusal.ts';
import { regex } from './text/regex.ts';
import { setEquals } from './text/set-equals.ts';
import { levenshtein, rougeN } from './text/similarity.ts';
import { wordCount } from './text/word-count.ts';

const ALL = [
  ...[equals, ...containsGraders, startsWith, setEquals, regex, wordCount, levenshtein, rougeN, isRefusal],
  ...[isJson, containsJson, isSql, containsSql, isXml, containsXml, isPython, isRegex],
  ...[finishReason, cost, latency, ...codeGraders, assertSet, judge, ...rubricGraders],
];

export const GRADER_TYPES: ReadonlyMap<string, GraderType> = new Map(ALL.map((grader) => [grader.type, grader]));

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
