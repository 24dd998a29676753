import { decide } from '../lib/analysis/decide.ts';
import type { Measures } from '../lib/analysis/measure.ts';
import { saveSummary } from '../lib/analysis/summary.ts';
import { closeNight } from '../lib/monitor/close-night.ts';
import type { Scopes } from '../lib/run/scopes.ts';
import { keys } from '../lib/store/layout.ts';
import { readPart, readPlan, readRun } from '../lib/store/runs.ts';
import { saveRun } from '../lib/store/save-run.ts';
import type { Ending, Stop } from '../schemas/run.ts';
import { withHeartbeat } from './stoppable.ts';

export function select({ store }: Scopes, runId: string, stop: Stop | null): Promise<Ending> {
  return withHeartbeat(async () => {
    const run = {
      ...(await readRun(store, runId)),
      status: 'complete' as const,
      stop,
      endedAt: new Date().toISOString(),
    };
    const measures = await readPart<Measures>(store, keys.measures(runId));
    const summary = decide(run, await readPlan(store, runId), measures);
    await saveSummary(store, summary);
    const night = run.kind === 'monitor' ? (await closeNight(store, summary)).status : undefined;
    await saveRun(store, { ...run, status: summary.status });
    const { decision, status, gate, selected, spent_usd, simulated } = summary;
    return { decision, status, gate, selected, spent_usd, simulated, night };
  });
}
