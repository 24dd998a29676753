import { nightOfRun } from '../../lib/monitor/close-night.ts';
import { FORMATS, formatOfFile, writeReport } from '../../lib/reports/report.ts';
import { readPlan, readRun } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import { screenOf } from '../../lib/terminal/screen.ts';
import type { Run } from '../../schemas/run.ts';
import type { Summary } from '../../schemas/summary.ts';
import { EXIT } from '../exit-codes.ts';
import { printAll, tell } from '../output.ts';
import type { RunOptions } from '../settings/run-options.ts';
import { nextSteps } from './next-steps.ts';

/** Ends a command that ran a pipeline: its report, the files that the pipeline asks for, what to do next, the exit code. */
export async function conclude(
  store: Store,
  summary: Summary,
  { json, comment }: RunOptions,
  baseline?: Run,
): Promise<void> {
  const run = await readRun(store, summary.run_id);
  if (run.kind === 'monitor' && run.status !== 'running') {
    const { concludeNight } = await import('./conclude-night.ts');
    return concludeNight(store, await nightOfRun(store, run.id), { json });
  }
  const format = json ? 'json' : 'table';
  await printAll(await FORMATS[format].render({ store, run, summary, screen: screenOf(process.stdout) }), format);
  for (const step of await nextSteps(store, run, summary)) tell(step);
  process.exitCode = exitCodeOf(summary);

  if (comment) {
    const { markdownReport } = await import('../../lib/reports/markdown.ts');
    const { publishReport } = await import('../../lib/github/comment.ts');
    await publishReport(
      run.pipeline,
      await markdownReport({ store, run, summary, baseline, screen: screenOf() }),
      tell,
    );
  }
  for (const path of (await readPlan(store, run.id)).reportFiles) {
    const report = await FORMATS[formatOfFile(path) ?? 'json'].render({ store, run, summary, screen: screenOf() });
    // The run has been paid for, so its exit code stands.
    await writeReport(path, report).catch((error) => tell(`error: ${error.message}`));
  }
}

function exitCodeOf({ status, gate }: Summary): number {
  if (status === 'incomplete') return EXIT.incomplete;
  return gate === 'missed' ? EXIT.gateMissed : EXIT.ok;
}
