import { z } from 'zod';
import type { Json } from '../../schemas/json.ts';
import type { Hook } from '../../schemas/plan.ts';
import { asText, isObject, parseSpelledValue } from '../json.ts';
import { shorten } from '../text.ts';
import { defineGrader, type GraderType, type Mark, passIf, reaches, rounded } from './define.ts';
import { at } from './grader-error.ts';

function hookGrader(language: Hook['language']): GraderType {
  return defineGrader({
    type: language,
    description: 'Your own check, inline or in a file. It returns a boolean, a number or {pass, score, reason}.',
    keys: {
      value: z.string().regex(/\S/, 'must be code or a file:// reference'),
      threshold: z.number().optional(),
      config: z.record(z.string(), z.json()).default({}).describe('Handed to the hook as context.config.'),
    },
    prepare: async ({ value, threshold, config }, setting) => ({
      hook: await at('value', () => setting.hook(value, 'grader', language)),
      threshold: threshold ?? null,
      config,
    }),
    async grade({ hook, threshold, config }, { output, context }, { hooks, askForHook }) {
      const outcome = await hooks.run({
        hook,
        role: 'grader',
        args: [output, { ...context, config }],
        ask: askForHook,
      });
      if (outcome.status === 'returned') return markOf(outcome.value, threshold);
      return { status: outcome.status === 'rejected' ? 'malformed' : 'error', reason: outcome.message };
    },
  });
}

function markOf(returned: Json | undefined, threshold: number | null): Mark {
  const value = typeof returned === 'string' ? parseSpelledValue(returned) : returned;
  if (typeof value === 'boolean') return passIf(value, `The check returned ${value}`);
  if (typeof value === 'number' && Number.isFinite(value)) {
    const holds = threshold === null ? value > 0 : reaches(value, threshold);
    return { ...passIf(holds, describeScore(value, threshold)), score: value };
  }

  const fields = isObject(value) ? value : {};
  const pass = fields.pass ?? fields.pass_;
  const score = fields.score ?? undefined;
  if (typeof pass !== 'boolean' || (score !== undefined && typeof score !== 'number')) {
    const shown = returned === undefined ? 'nothing that JSON can hold' : shorten(JSON.stringify(returned), 200);
    return { status: 'error', reason: `The check returned ${shown}, not a boolean, a number or {pass, score, reason}` };
  }
  const reason = asText(fields.reason ?? '') || `The check returned pass: ${pass}`;
  const fallsShort = pass && score !== undefined && threshold !== null && !reaches(score, threshold);
  return {
    ...(fallsShort ? passIf(false, `${describeScore(score, threshold)}. ${reason}`) : passIf(pass, reason)),
    score,
  };
}

function describeScore(score: number, threshold: number | null): string {
  return `The check scored ${rounded(score)}${threshold === null ? '' : `; the bar is ${threshold}`}`;
}

export const codeGraders = [hookGrader('javascript'), hookGrader('python')];
