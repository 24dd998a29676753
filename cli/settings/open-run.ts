import { InputError } from '../../lib/errors.ts';
import { findRun, isUnderWay, listRuns } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import { oneLine } from '../../lib/text.ts';
import type { Run } from '../../schemas/run.ts';
import { commandFor } from '../ending/next-steps.ts';

/** Without a name, the newest run that is under way, whatever command made it. */
export async function runToFollow(store: Store, name: string | undefined): Promise<Run> {
  if (name !== undefined) return findRun(store, name);
  const runs = await listRuns(store);
  return runs.find(isUnderWay) ?? lastLeft(store, runs);
}

/** The same, but it does not guess between several. */
export async function runToCancel(store: Store, name: string | undefined): Promise<Run> {
  if (name !== undefined) return findRun(store, name);
  const runs = await listRuns(store);
  const going = runs.filter(isUnderWay);
  if (going.length < 2) return going[0] ?? lastLeft(store, runs);
  const commands = going.map((run) => `  ${commandFor('cancel', store, run)}  # ${run.kind} ${oneLine(run.pipeline)}`);
  throw new InputError([`${going.length} runs are under way, and none was stopped. Name one:`, ...commands].join('\n'));
}

export async function runToResume(store: Store, name: string | undefined): Promise<Run> {
  return name === undefined ? lastLeft(store, await listRuns(store)) : findRun(store, name);
}

/** The latest `start` if it is unfinished, else an unfinished night or calibration since. A trial is its `improve`'s to finish. */
async function lastLeft(store: Store, newestFirst: Run[]): Promise<Run> {
  const runs = newestFirst.filter(({ kind }) => kind !== 'improve');
  const latest = runs.find(({ kind }) => kind === 'start');
  if (latest && latest.status !== 'complete') return latest;
  const unfinished = runs.find(({ id, status }) => id > (latest?.id ?? '') && status !== 'complete');
  return unfinished ?? latest ?? runs[0] ?? findRun(store);
}
