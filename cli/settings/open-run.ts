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

/**
 * The latest `start`, unless it is finished and the newest run is not. An older night may have been graded again since,
 * and a trial is its `improve`'s to finish.
 */
async function lastLeft(store: Store, newestFirst: Run[]): Promise<Run> {
  const newest = newestFirst.find(({ kind }) => kind !== 'improve');
  const latest = newestFirst.find(({ kind }) => kind === 'start');
  return [latest, newest].find((run) => run && run.status !== 'complete') ?? latest ?? newest ?? findRun(store);
}
