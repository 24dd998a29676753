import { z } from 'zod';
import { isFileReference } from '../../file-reference.ts';
import { asText } from '../../json.ts';
import { defineGrader, type GraderType, passIf, reaches } from '../define.ts';
import { at, GraderError } from '../grader-error.ts';
import { readValue } from '../values.ts';
import { judgeKeys, prepareJudge } from './model.ts';
import { conversationFor, tagged } from './prompt.ts';
import { conversationFrom, prepareRubricPrompt, rubricPromptSchema } from './rubric-prompt.ts';
import { consult, markOn, type Shape } from './verdict.ts';

interface Rubric {
  type: string;
  description: string;
  /** Tells the judge what the value is, and when to pass. */
  task: string;
  /** Whether the judge is shown the prompts' variables unless told otherwise. */
  seesInputs: boolean;
}

const TOP_MARK = 10;
const PASS: Shape = { type: 'boolean', description: 'Whether the output meets the standard.' };

function rubricGrader({ type, description, task, seesInputs }: Rubric): GraderType {
  return defineGrader({
    type,
    description,
    judged: true,
    keys: {
      value: z.json().optional(),
      threshold: z.number().min(0).max(1).optional().describe('The judge also scores, and must reach this.'),
      rubricPrompt: rubricPromptSchema.optional().describe('Your own prompt, with {{output}} and {{rubric}}.'),
      ...judgeKeys,
    },
    async prepare({ value, threshold, rubricPrompt, ...written }, setting) {
      const text = asText(await readValue(value ?? '', setting));
      // A rubric is a template wherever it is kept, as a prompt is.
      const rubric = (isFileReference(value) ? await at('value', () => setting.render(text)) : text).trim();
      if (rubric === '' && !rubricPrompt) throw new GraderError(`${type} needs a value to judge by.`, ['value']);
      return {
        ...prepareJudge(written, setting, seesInputs && !rubricPrompt ? setting.promptVariables : []),
        rubric,
        threshold: threshold ?? null,
        prompt: rubricPrompt
          ? await at('rubricPrompt', () => prepareRubricPrompt(rubricPrompt, rubric, setting))
          : null,
      };
    },
    expected: ({ rubric }) => rubric || null,
    scale: ({ threshold }) => (threshold === null ? null : [0, 1]),
    async grade({ rubric, threshold, prompt, ...judge }, subject, { askJudge }) {
      const conversation = prompt
        ? conversationFrom(prompt, judge.inputs, subject)
        : conversationFor(`${task}\n\n${tagged('grading_rubric', rubric)}`, judge.inputs, subject);
      const decision = { pass: PASS, ...(threshold !== null && { score: markOn([0, TOP_MARK]) }) };
      const reading = await consult(judge, conversation, decision, askJudge);
      if (reading.status !== 'decided') return { status: 'error', reason: reading.reason };

      const { fields, explanation } = reading;
      if (threshold === null) return passIf(fields.pass === true, explanation);
      const score = Number(fields.score) / TOP_MARK;
      const holds = fields.pass === true && reaches(score, threshold);
      return { ...passIf(holds, `Scored ${score}; the bar is ${threshold}. ${explanation}`), score };
    },
  });
}

export const rubricGraders = [
  rubricGrader({
    type: 'llm-rubric',
    description: 'A judge decides whether the output meets this rubric.',
    task: 'Pass the output if it meets this rubric.',
    seesInputs: false,
  }),
  rubricGrader({
    type: 'factuality',
    description: 'A judge decides whether the output agrees with this reference answer.',
    task: 'The rubric is a reference answer, to be taken as true. Compare facts only, not wording or style. Pass the output if it says the same, or less, or more, without conflict. Fail it if it contradicts the reference, or gives no answer.',
    seesInputs: true,
  }),
  rubricGrader({
    type: 'model-graded-closedqa',
    description: 'A judge decides whether the output, as an answer to its inputs, meets this requirement.',
    task: 'Pass the output if, as an answer to the inputs, it meets this requirement.',
    seesInputs: true,
  }),
];
