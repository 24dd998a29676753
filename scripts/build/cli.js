// Libraries are bundled too: finding and reading their thousands of files would take longer than a small run.
import { copyFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { writeLicences } from '../licences.js';

const NATIVE = ['@temporalio/core-bridge', '@duckdb/node-bindings'];
const SELDOM_USED = ['jiti', 'node-sql-parser', 'read-excel-file', '@temporalio/testing', '@aws-sdk/client-s3'];
const NEVER_CALLED = ['webpack', 'chokidar', '@swc/*', 'swc-loader', 'source-map-loader', 'memfs', 'unionfs'];

const COMMONJS_GLOBALS = `import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url), __dirname = import.meta.dirname;`;

/** The Parquet library loads the S3 client for a reader that is not used here. */
const withoutParquetS3 = {
  name: 'without-parquet-s3',
  setup(bundler) {
    bundler.onResolve({ filter: /^@aws-sdk\/client-s3$/ }, ({ importer }) =>
      importer.includes('parquetjs') ? { path: 'empty', namespace: 'empty' } : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: 'empty' }, () => ({ contents: '' }));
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
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'none',
  metafile: true,
  external: [...NATIVE, ...SELDOM_USED, ...NEVER_CALLED],
  plugins: [withoutParquetS3, withNamedExports],
  banner: { js: COMMONJS_GLOBALS },
});
await writeLicences(metafile, 'dist/LICENSES.txt');

// Temporal's source map reader looks for this beside itself.
const wasmReader = Object.keys(metafile.inputs).find((path) => path.endsWith('source-map/lib/read-wasm.js'));
await copyFile(`${dirname(wasmReader)}/mappings.wasm`, 'dist/mappings.wasm');
