// npm run bench [-- WORKLOAD... --alone]. Gets promptfoo and a Node that it runs on, then races the two with no network.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { findTemporal } from '../engine/binary.ts';

const PEER = 'promptfoo@0.126.0';
const scratch = join(tmpdir(), 'evalpipe-bench-peer');
const { values, positionals } = parseArgs({ options: { alone: { type: 'boolean' } }, allowPositionals: true });

function nodeForPeer() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 22)) return process.execPath;
  const prefix = join(scratch, 'node');
  const create = [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
    'nodejs=24',
  ];
  if (!existsSync(prefix)) execFileSync('micromamba', create, { stdio: 'inherit' });
  return join(prefix, 'bin', 'node');
}

function installPeer(env) {
  const folder = join(scratch, 'node_modules', 'promptfoo');
  if (!existsSync(folder))
    execFileSync('npm', ['install', '--prefix', scratch, '--no-audit', '--no-fund', PEER], { env, stdio: 'inherit' });
  return join(folder, JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).bin.promptfoo);
}

const node = values.alone ? process.execPath : nodeForPeer();
const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };
await findTemporal(console.error);
const race = [
  node,
  'node_modules/jiti/lib/jiti-cli.mjs',
  'bench/race.ts',
  values.alone ? '' : installPeer(env),
  ...positionals,
];

const loopbackOnly = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const canIsolate = spawnSync('unshare', [...loopbackOnly, 'true']).status === 0;
if (!canIsolate) console.error('There is no network namespace to be had here, so the tools keep their network.');
const [command, ...args] = canIsolate ? ['unshare', ...loopbackOnly, ...race] : race;
process.exitCode = spawnSync(command, args, { env, stdio: 'inherit' }).status ?? 1;
