import { z } from 'zod';
import { writtenGraderSchema } from '../lib/graders/json-schema.ts';
import { pipelineSchemaWith } from '../schemas/pipeline.ts';

// Draft 7 is the one that every editor's YAML plugin reads.
export default {
  title: 'evalpipe pipeline',
  ...z.toJSONSchema(pipelineSchemaWith(writtenGraderSchema), { target: 'draft-7', io: 'input', reused: 'ref' }),
};
