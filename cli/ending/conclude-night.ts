import { loadSummary } from '../../lib/analysis/summary.ts';
import { isTooLow } from '../../lib/monitor/drift.ts';
import { nightsThrough } from '../../lib/monitor/nights.ts';
import { verdictsToShow } from '../../lib/monitor/verdicts.ts';
import { caveatsOf, describeBill } from '../../lib/reports/notes.ts';
import { keys } from '../../lib/store/layout.ts';
import { readRun } from '../../lib/store/runs.ts';
import { readJson, type Store } from '../../lib/store/store.ts';
import { nightReport } from '../../lib/terminal/night-table.ts';
import { screenOf, wrap } from '../../lib/terminal/screen.ts';
import type { Delivery, Night } from '../../schemas/night.ts';
import type { Run } from '../../schemas/run.ts';
import type { Summary } from '../../schemas/summary.ts';
import { EXIT } from '../exit-codes.ts';
import type { ReportingOptions } from '../options.ts';
import { print, printJson, tell, warn } from '../output.ts';
import { commandFor, nextSteps } from './next-steps.ts';

/** Ends a command that graded a night: its report, what to do next, the exit code. A night with a run has its `delivery` in the store. */
export async function concludeNight(
  store: Store,
  night: Night,
  { json }: ReportingOptions,
  delivery?: Delivery,
): Promise<void> {
  const run = night.run_id === null ? undefined : await readRun(store, night.run_id);
  const summary = run && (await loadSummary(store, run));
  const verdicts = run ? await verdictsToShow(store, run) : [];
  const trend = (await nightsThrough(store, night)).slice(-night.window - 1);
  if (json) {
    const brief = trend.map(({ date, status, pass_rate, sampled }) => ({ date, status, pass_rate, sampled }));
    printJson({ ...night, spent_usd: summary?.spent_usd ?? 0, trend: brief, verdicts });
  } else {
    const screen = screenOf(process.stdout);
    const notes = summary ? [...caveatsOf(summary), describeBill(summary)] : [];
    print([nightReport(night, trend, verdicts, screen), ...notes.map((note) => wrap(note, screen))].join('\n'));
  }

  for (const problem of night.problems) warn(problem);
  if (run && summary) await advise(store, night, run, summary);
  if (night.status === 'alert' || night.status === 'no_data')
    tellOfWebhook(run ? await readJson<Delivery>(store, keys.delivery(run.id)) : delivery);
  process.exitCode = exitCodeOf(night, summary);
}

async function advise(store: Store, night: Night, run: Run, summary: Summary): Promise<void> {
  for (const step of await nextSteps(store, run, summary)) tell(step);
  if (summary.candidates.some(({ ungraded }) => ungraded > 0))
    warn('A judge with no `threshold` only scores. Give it one, so that a sample can pass or fail.');
  if (night.failed > 0) tell(`To turn the failures into cases: ${commandFor('promote', store, run)}`);
  if (night.status === 'alert' && night.baseline)
    tell('If this level is the new normal, run `monitor` again with --accept.');
}

function tellOfWebhook(delivery: Delivery | undefined): void {
  if (delivery?.problem) warn(`The alert did not reach the webhook: ${delivery.problem}`);
  else if (delivery) tell('The alert was posted to the webhook.');
}

function exitCodeOf(night: Night, summary: Summary | undefined): number {
  const { status, passed, failed, errors, baseline } = night;
  if (status === 'alert') return EXIT.gateMissed;
  if (!summary) return night.records > 0 ? EXIT.badInput : EXIT.ok;
  const errorsMatter =
    status === 'no_data' || isTooLow({ passed, failed: failed + errors }, baseline, night.min_pass_rate);
  const isUnfinished = summary.candidates.some(({ pending }) => pending > 0);
  return isUnfinished || (errors > 0 && errorsMatter) ? EXIT.incomplete : EXIT.ok;
}
