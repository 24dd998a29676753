import { z } from 'zod';
import type { Grade } from '../../../schemas/grade.ts';
import { isFileReference } from '../../file-reference.ts';
import { asText } from '../../json.ts';
import { quote, suggest } from '../../text.ts';
import { defineGrader, passIf, reaches, rounded, type Scale } from '../define.ts';
import { at, GraderError, type Path } from '../grader-error.ts';
import type { GraderSetting } from '../types.ts';
import { judgeKeys, prepareJudge } from './model.ts';
import { conversationFor, tagged } from './prompt.ts';
import { consult, markOn, objectOf } from './verdict.ts';

const MOST_STEPS = 100;

const sentence = z.string().regex(/\S/, 'must not be empty');

const criterionSchema = z.union([sentence, z.record(z.string(), sentence)], {
  error: 'must be a sentence, or a map from marks to sentences',
});

const exampleSchema = z.strictObject({
  inputs: z.record(z.string(), z.json()).default({}),
  output: z.json(),
  marks: z.record(z.string(), z.int()).describe('By criterion.'),
  explanation: z.string().optional(),
});

export const judge = defineGrader({
  type: 'judge',
  description: 'A judge marks the output on each criterion. With no threshold it only scores.',
  judged: true,
  keys: {
    criteria: z.record(
      z.string().min(1),
      criterionSchema,
      'needs a name and a sentence for each, as in `tone: Is polite`',
    ),
    scale: z.tuple([z.int(), z.int()], { error: 'must be two whole numbers, such as [1, 5]' }).default([1, 5]),
    threshold: z.number().optional().describe('On the mean of the criteria.'),
    examples: z.array(exampleSchema).default([]).describe('Graded samples that show the judge your standard.'),
    ...judgeKeys,
  },
  async prepare({ criteria, scale, threshold, examples, ...written }, setting) {
    const names = Object.keys(criteria);
    if (names.length === 0) throw new GraderError('A judge needs at least one criterion.', ['criteria']);
    checkScale(scale, threshold, setting.negated);

    const described: string[] = [];
    for (const [name, criterion] of Object.entries(criteria)) {
      described.push(await at('criteria', () => at(name, () => describeCriterion(name, criterion, scale, setting))));
    }
    const parts = [
      `Mark the output on each criterion separately, from ${scale[0]} (worst) to ${scale[1]} (best). Where only some marks are described, those between them are for outputs in between.`,
      tagged('grading_rubric', described.join('\n\n')),
    ];
    for (const [index, example] of examples.entries()) {
      parts.push(await at('examples', () => at(index, () => describeExample(example, names, scale, setting))));
    }
    return {
      ...prepareJudge(written, setting, setting.promptVariables),
      standard: parts.join('\n\n'),
      criteria: names,
      scale,
      threshold: threshold ?? null,
    };
  },
  expected: ({ threshold }) => (threshold === null ? null : `a mean of at least ${threshold}`),
  scale: ({ scale }) => scale,
  async grade({ standard, criteria, scale, threshold, ...options }, subject, { askJudge, name }) {
    const decision = { marks: objectOf(Object.fromEntries(criteria.map((criterion) => [criterion, markOn(scale)]))) };
    const reading = await consult(options, conversationFor(standard, options.inputs, subject), decision, askJudge);
    if (reading.status !== 'decided') return { status: 'error', reason: reading.reason };

    const marks = reading.fields.marks as Record<string, number>;
    const score = criteria.reduce((sum, criterion) => sum + Number(marks[criterion]), 0) / criteria.length;
    const parts = criteria.map(
      (criterion): Grade => ({
        grader: `${name}.${criterion}`,
        parent: name,
        type: 'judge',
        judged: true,
        weight: 1,
        status: 'scored',
        score: Number(marks[criterion]),
        scale,
        reason: reading.explanation,
        expected: null,
      }),
    );
    const listed = criteria.map((criterion) => `${criterion} ${marks[criterion]}`).join(', ');
    const bar = threshold === null ? '' : `; the bar is ${threshold}`;
    const reason = `Mean ${rounded(score)} (${listed})${bar}. ${reading.explanation}`;
    if (threshold === null) return { status: 'scored', reason, score, parts };
    return { ...passIf(reaches(score, threshold), reason), score, parts };
  },
});

function checkScale([min, max]: Scale, threshold: number | undefined, negated: boolean): void {
  if (min >= max || max - min > MOST_STEPS) {
    throw new GraderError(`A scale runs from low to high, in at most ${MOST_STEPS} steps.`, ['scale']);
  }
  if (threshold === undefined && negated) throw new GraderError('not-judge needs a threshold to negate.', ['type']);
  if (threshold !== undefined && (threshold < min || threshold > max)) {
    throw new GraderError(`The threshold is on the judge's own scale, from ${min} to ${max}.`, ['threshold']);
  }
}

function checkMark(mark: string | number, [min, max]: Scale, path: Path): void {
  if (/^-?\d+$/.test(String(mark)) && Number(mark) >= min && Number(mark) <= max) return;
  throw new GraderError(`${quote(String(mark))} is not a mark on the scale from ${min} to ${max}.`, path);
}

async function load(text: string, setting: GraderSetting): Promise<string> {
  return isFileReference(text) ? setting.readFile(text) : text;
}

async function describeCriterion(
  name: string,
  criterion: z.output<typeof criterionSchema>,
  scale: Scale,
  setting: GraderSetting,
): Promise<string> {
  if (typeof criterion === 'string') return `${name}: ${setting.render(await load(criterion, setting)).trim()}`;
  const levels = Object.entries(criterion).map(([mark, text]) => {
    checkMark(mark, scale, [mark]);
    return `  ${mark}: ${setting.render(text).trim()}`;
  });
  if (levels.length === 0) throw new GraderError('Describe at least one mark.', []);
  return [`${name}:`, ...levels].join('\n');
}

/** An example is data, so it is not rendered. */
async function describeExample(
  { inputs, output, marks, explanation }: z.output<typeof exampleSchema>,
  criteria: string[],
  scale: Scale,
  setting: GraderSetting,
): Promise<string> {
  for (const [name, mark] of Object.entries(marks)) {
    if (!criteria.includes(name)) {
      throw new GraderError(`There is no criterion ${quote(name)}. ${suggest(name, criteria)}`, ['marks', name]);
    }
    checkMark(mark, scale, ['marks', name]);
  }
  const lines = ['<graded_example>', 'An earlier output, already marked, to show the standard.'];
  for (const [name, value] of Object.entries(inputs))
    lines.push(tagged('case_input', await load(asText(value), setting), name));
  lines.push(tagged('example_output', await load(asText(output), setting)));
  if (explanation) lines.push(`Explanation: ${explanation}`);
  return [...lines, `Marks: ${JSON.stringify(marks)}`, '</graded_example>'].join('\n');
}
