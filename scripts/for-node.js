import { readFileSync } from 'node:fs';

const COMMONJS_GLOBALS = `import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url), __dirname = import.meta.dirname;`;

/** Only `dependencies` are installed with the package: those that load files of their own. All else is bundled. */
export const FOR_NODE = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
  banner: { js: COMMONJS_GLOBALS },
};
