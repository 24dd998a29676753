import { cp } from 'node:fs/promises';
import { build } from 'esbuild';
import { FOR_NODE } from '../for-node.js';

await build({ ...FOR_NODE, entryPoints: { 'hook-worker': 'lib/hooks/workers/node.ts' }, outdir: 'dist' });
await cp('lib/hooks/workers/python', 'dist/hook-worker-python', { recursive: true });
