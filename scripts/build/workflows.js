// Built ahead, since bundling when a worker starts would add two seconds to every run.
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';

const { code } = await bundleWorkflowCode({
  workflowsPath: resolve('workflows/index.ts'),
  logger: new DefaultLogger('WARN'),
});
await writeFile('dist/workflows.js', code);
