import { readdir, readFile, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

const { metafile } = await build({
  entryPoints: ['viewer/main.tsx'],
  outdir: 'dist/viewer',
  bundle: true,
  minify: true,
  metafile: true,
  format: 'iife',
  target: ['chrome123', 'firefox120', 'safari17.5'],
});

// The bundle holds others' code, so their licences ship beside it.
const bundled = Object.keys(metafile.outputs['dist/viewer/main.js'].inputs);
const folders = new Set(bundled.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const notices = [...folders].sort().map(async (folder) => {
  const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.split('node_modules/').at(-1)}\n\n${await readFile(`${folder}/${file}`, 'utf8')}`;
});
await writeFile('dist/viewer/LICENSES.txt', (await Promise.all(notices)).join('\n\n'));
