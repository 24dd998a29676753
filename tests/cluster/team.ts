import { randomUUID } from 'node:crypto';
import { project, until } from '../support/cli.ts';
import { folderWith } from '../support/folder.ts';

/** One team's settings for a cluster. Each `machine` has a folder and a cache of its own, and shares only the store. */
export function teamOn(temporal, { s3, api } = {}) {
  const env = {
    ...temporal.env,
    ...s3?.env,
    EVALPIPE_STORE: s3 ? `s3://evals/${randomUUID()}` : folderWith(),
    EVALPIPE_TASK_QUEUE: `team-${randomUUID()}`,
  };
  const machine = (files = {}, more = {}) => project(files, { ...env, XDG_CACHE_HOME: folderWith(), ...more });

  /** Only workers have the API key. */
  async function worker(flags = '', more = {}, files = {}) {
    const launched = machine(files, { ...api?.env, ...more }).launch(`worker --log-format json ${flags}`.trim());
    const events = () =>
      launched.output.stderr
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    await until(() => launched.output.stderr.includes('Worker started') || launched.child.exitCode !== null);
    if (launched.child.exitCode !== null) throw new Error(launched.output.stderr);
    const finished = (stage) => events().filter((event) => event.stage === stage && event.level === 'info');
    return { ...launched, events, finished };
  }

  return { env, machine, worker };
}
