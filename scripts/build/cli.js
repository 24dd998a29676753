import { build } from 'esbuild';

await build({
  entryPoints: { evalpipe: 'cli/evalpipe.ts', keeper: 'engine/keeper.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
});
