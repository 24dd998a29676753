import pLimit from 'p-limit';
import { readSummary } from '../../lib/analysis/summary.ts';
import { nameOf, usd } from '../../lib/format.ts';
import { openStore } from '../../lib/store/open.ts';
import { readProgress } from '../../lib/store/progress.ts';
import { listRuns, statusOf } from '../../lib/store/runs.ts';
import { grid, screenOf } from '../../lib/terminal/screen.ts';
import { count } from '../../lib/text.ts';
import type { Run } from '../../schemas/run.ts';
import type { ReportingOptions } from '../options.ts';
import { print, printJson, tell } from '../output.ts';

const SHOWN_BY_DEFAULT = 20;

export default async function runs(options: ReportingOptions & { limit?: number }): Promise<void> {
  const store = await openStore(options.store);
  const all = await listRuns(store);
  const shown = options.json || options.limit ? all.slice(0, options.limit) : recent(all);
  const listed = await pLimit(32).map(shown, async (run) => {
    const summary = await readSummary(store, run);
    return {
      run_id: run.id,
      pipeline: run.pipeline,
      kind: run.kind,
      status: statusOf(run),
      simulated: run.simulated,
      started_at: run.startedAt,
      results: run.results,
      gate: summary?.gate ?? null,
      selected: summary?.selected ?? null,
      spent_usd: summary?.spent_usd ?? (await readProgress(store, run.id)).spentUsd,
    };
  });
  if (options.json) return printJson(listed);
  if (listed.length === 0) return tell(`${store.location} holds no runs yet. Make one with \`evalpipe start FILE\`.`);

  const rows = listed.map(({ run_id, pipeline, kind, status, simulated, gate, selected, spent_usd }) => [
    run_id,
    pipeline,
    simulated ? 'simulated' : usd(spent_usd),
    [
      kind !== 'start' && kind,
      status !== 'complete' && status,
      gate === 'missed' ? 'missed the bar' : selected && nameOf(selected),
    ]
      .filter(Boolean)
      .join(', ') || status,
  ]);
  print(grid([['run', 'pipeline', 'spent', 'outcome'], ...rows], screenOf(process.stdout), [0]).join('\n'));
  if (shown.length < all.length)
    tell(`${count(all.length - shown.length, 'older run')} not shown; --limit shows more.`);
}

/** Only each pipeline's latest night, since a month of them would push out every other run. */
function recent(all: Run[]): Run[] {
  const nights = all.filter(({ kind }) => kind === 'monitor');
  return all
    .filter((run) => run.kind !== 'monitor' || run === nights.find(({ pipeline }) => pipeline === run.pipeline))
    .slice(0, SHOWN_BY_DEFAULT);
}
