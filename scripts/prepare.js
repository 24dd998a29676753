// Installs the build tools where they are missing, then builds: all that a fresh clone or a git install needs.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  // A global install from git passes these down, and they would send the tools to the global folder.
  const { npm_config_global, npm_config_prefix, npm_config_location, ...env } = process.env;
  execSync('npm ci --include=dev --ignore-scripts --global=false --no-audit --no-fund', {
    env,
    stdio: ['ignore', 2, 2],
  });
}

await import('./build.js');
