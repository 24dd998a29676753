import { z } from 'zod';
import { assertSet } from './assert-set.ts';
import { GRADER_TYPES } from './catalog.ts';
import { schemaOf } from './written.ts';

/** Every way to write a grader, for the JSON Schema that editors use. `checkGraders` gives better messages. */
export const writtenGraderSchema: z.ZodType = z.lazy(() =>
  z.union(
    [...GRADER_TYPES.values()].map((graderType) =>
      graderType === assertSet
        ? schemaOf(graderType)
            .extend({ assert: z.array(writtenGraderSchema).min(1) })
            .describe(graderType.description)
        : schemaOf(graderType),
    ),
  ),
);
