// Built ahead, since bundling when a worker starts would add two seconds to every run.
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';

const { code } = await bundleWorkflowCode({
  workflowsPath: resolve('workflows/index.ts'),
  logger: new DefaultLogger('WARN'),
});

// The worker insists on a source map, and reading the real one costs a tenth of a small run. The code is legible as it is.
const emptyMap = btoa(JSON.stringify({ version: 3, file: 'workflows.js', sources: [], names: [], mappings: '' }));
await writeFile('dist/workflows.js', code.replace(/(?<=sourceMappingURL=data:[^,\n]*,).*\s*$/, emptyMap));
