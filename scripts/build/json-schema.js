import { writeFile } from 'node:fs/promises';
import { createJiti } from 'jiti';

const schema = await createJiti(import.meta.url).import('../editor-schema.ts', { default: true });
await writeFile('dist/pipeline.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
