import { nextRound } from '../lib/race/round.ts';
import type { Scopes } from '../lib/run/scopes.ts';
import { readRun } from '../lib/store/runs.ts';
import type { Round } from '../schemas/race.ts';
import { withHeartbeat } from './stoppable.ts';

export function referee({ store }: Scopes, runId: string): Promise<Round> {
  return withHeartbeat(async () => nextRound(store, await readRun(store, runId)));
}
