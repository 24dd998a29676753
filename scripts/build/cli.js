// Libraries are bundled too: finding and reading their thousands of files would take longer than a small run.
import { copyFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { FOR_NODE } from '../for-node.js';
import { writeLicences } from '../licences.js';

/** Libraries load these for work that is never asked of them here: bundling workflows, watching templates, reading Parquet on S3. */
const withoutUnused = {
  name: 'without-unused',
  setup(bundler) {
    const empty = { path: 'empty', namespace: 'empty' };
    bundler.onLoad({ filter: /temporalio.worker.lib.workflow.bundler\.js$/ }, () => ({ contents: '' }));
    bundler.onResolve({ filter: /^chokidar$/ }, () => empty);
    bundler.onResolve({ filter: /^@aws-sdk\/client-s3$/ }, ({ importer }) =>
      importer.includes('parquetjs') ? empty : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: 'empty' }, () => ({ contents: '' }));
  },
};

/** Left outside, the bridge's JavaScript would load second copies of gRPC and of Temporal's protocol, in each thread. */
const withBridgeScripts = {
  name: 'with-bridge-scripts',
  setup(bundler) {
    const bridge = createRequire(import.meta.url).resolve('@temporalio/core-bridge');
    bundler.onResolve({ filter: /^@temporalio\/core-bridge$/ }, () => ({ path: bridge }));
    bundler.onResolve({ filter: /^\.\/common$/ }, ({ importer }) =>
      importer === bridge ? { path: '@temporalio/core-bridge/common.js', external: true } : undefined,
    );
  },
};

async function isCommonJs(path) {
  const { metafile } = await build({
    entryPoints: [path],
    bundle: true,
    external: ['*'],
    write: false,
    metafile: true,
  });
  return Object.values(metafile.inputs)[0].format === 'cjs';
}

/** `import()` of a CommonJS package gives its exports by name in Node, but only `default` once esbuild has split it off. */
const withNamedExports = {
  name: 'with-named-exports',
  setup(bundler) {
    bundler.onResolve({ filter: /^[@a-z]/ }, async ({ path: name, kind, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      const { path, external } = await bundler.resolve(name, { kind: 'import-statement', resolveDir });
      if (external || !(await isCommonJs(path))) return undefined;
      const names = Object.keys(createRequire(path)(path)).filter((key) => key !== 'default');
      return { path: name, namespace: 'named', pluginData: { path, names } };
    });
    bundler.onLoad({ filter: /^/, namespace: 'named' }, ({ pluginData: { path, names } }) => {
      const from = JSON.stringify(path);
      return { contents: `export default require(${from}); export { ${names} } from ${from};`, resolveDir: '.' };
    });
  },
};

const { metafile } = await build({
  entryPoints: {
    evalpipe: 'cli/evalpipe.ts',
    keeper: 'engine/keeper.ts',
    // Temporal's worker looks for these two beside itself.
    'workflow-worker-thread': '@temporalio/worker/lib/workflow/workflow-worker-thread',
    'workflow-log-interceptor': '@temporalio/worker/lib/workflow-log-interceptor',
  },
  outdir: 'dist',
  ...FOR_NODE,
  splitting: true,
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'none',
  metafile: true,
  plugins: [withoutUnused, withBridgeScripts, withNamedExports],
});
await writeLicences(metafile, 'dist/LICENSES.txt');

// Temporal's source map reader looks for this beside itself.
const wasmReader = Object.keys(metafile.inputs).find((path) => path.endsWith('source-map/lib/read-wasm.js'));
await copyFile(`${dirname(wasmReader)}/mappings.wasm`, 'dist/mappings.wasm');
