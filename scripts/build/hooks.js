import { cp } from 'node:fs/promises';
import { build } from 'esbuild';

await build({
  entryPoints: { 'hook-worker': 'lib/hooks/workers/node.ts' },
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
});
await cp('lib/hooks/workers/python', 'dist/hook-worker-python', { recursive: true });
