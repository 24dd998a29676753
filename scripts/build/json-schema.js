import { writeFile } from 'node:fs/promises';
import { createJiti } from 'jiti';
import { z } from 'zod';

const jiti = createJiti(import.meta.url);
const { pipelineSchemaWith } = await jiti.import('../../schemas/pipeline.ts');
const { writtenGraderSchema } = await jiti.import('../../lib/graders/json-schema.ts');

// Draft 7 is the one that every editor's YAML plugin reads.
const schema = z.toJSONSchema(pipelineSchemaWith(writtenGraderSchema), {
  target: 'draft-7',
  io: 'input',
  reused: 'ref',
});
await writeFile('dist/pipeline.schema.json', `${JSON.stringify({ title: 'evalpipe pipeline', ...schema }, null, 2)}\n`);
