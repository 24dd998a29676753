import { z } from 'zod';
import { defineGrader } from './define.ts';
import { at } from './grader-error.ts';

export const assertSet = defineGrader({
  type: 'assert-set',
  description: 'A group of graders that counts as one. All must pass, or their mean score must reach `threshold`.',
  keys: { assert: z.array(z.unknown()).min(1, 'needs at least one grader'), threshold: z.number().optional() },
  prepare: async ({ assert, threshold }, setting) => ({
    members: await at('assert', () => setting.checkMembers(assert)),
    threshold: threshold ?? null,
  }),
  scale: () => [0, 1],
  grade: ({ members, threshold }, _subject, services) => services.gradeMembers(members, threshold),
});
