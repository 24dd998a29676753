import { build } from 'esbuild';
import { writeLicences } from '../licences.js';

const { metafile } = await build({
  entryPoints: ['viewer/main.tsx'],
  outdir: 'dist/viewer',
  bundle: true,
  minify: true,
  metafile: true,
  format: 'iife',
  target: ['chrome123', 'firefox120', 'safari17.5'],
});

await writeLicences(metafile, 'dist/viewer/LICENSES.txt');
