import { cheapestMiss } from '../../lib/analysis/worth.ts';
import { nameOf } from '../../lib/format.ts';
import { DEFAULT_STORE } from '../../lib/store/layout.ts';
import { isUnderWay, readPlan } from '../../lib/store/runs.ts';
import type { Store } from '../../lib/store/store.ts';
import { count, oneLine, shorten } from '../../lib/text.ts';
import type { Run } from '../../schemas/run.ts';
import type { Summary } from '../../schemas/summary.ts';

const FILLER =
  'The pipeline works. The replies were filler, so failures mean nothing yet: set a key and drop --simulate.';

/** A command for this run, as it would be typed from here. */
export function commandFor(name: string, store: Store, run: Pick<Run, 'id'>): string {
  const isDefault = store.location === (process.env.EVALPIPE_STORE || DEFAULT_STORE);
  const location = /^[\w./:-]+$/.test(store.location) ? store.location : `'${store.location.replaceAll("'", "'\\''")}'`;
  return `evalpipe ${name} ${run.id}${isDefault ? '' : ` --store ${location}`}`;
}

export function howToResume(store: Store, run: Pick<Run, 'id'>): string {
  return `Everything paid for is kept. To go on: ${commandFor('resume', store, run)}`;
}

/** A candidate that was stopped early lost even with its errors counted as passes, so they are not bought again. */
export function hasErrorsToMend({ candidates }: Summary): boolean {
  return candidates.some(({ errors, standing }) => errors > 0 && standing !== 'stopped');
}

export async function nextSteps(store: Store, run: Run, summary: Summary): Promise<string[]> {
  if (isUnderWay(run)) return [`This run is still going. To follow it: ${commandFor('status', store, run)}`];
  const resume = commandFor('resume', store, run);
  const hasErrors = hasErrorsToMend(summary);
  const steps = hasErrors ? await commonestErrors(store, run) : [];
  if (summary.stop?.cause === 'budget') return [...steps, `To go on with a higher budget: ${resume} --budget USD`];
  if (summary.candidates.some(({ pending }) => pending > 0)) return [...steps, howToResume(store, run)];
  if (hasErrors) steps.push(`To try the errors again: ${resume}`);
  if (run.simulated && !(await readPlan(store, run.id)).script.length) return [...steps, FILLER];
  return [...steps, ...pointToFailures(store, run, summary)];
}

/** Mending a prompt costs less than moving to a dearer model. */
function pointToFailures(store: Store, run: Run, summary: Summary): string[] {
  const miss = cheapestMiss(summary);
  if (!miss) return [];
  const fate = miss.standing === 'stopped' ? 'was stopped early' : 'missed the bar';
  const what = summary.selected ? `is cheaper but ${fate}` : fate;
  return [`${oneLine(nameOf(miss))} ${what}. See why: ${commandFor('failures', store, run)}`];
}

async function commonestErrors(store: Store, run: Run): Promise<string[]> {
  const { withViews } = await import('../../lib/store/views.ts');
  const rows = await withViews(store, [run], ['results'], (database) =>
    database.rows<{ reason: string; errors: number }>(
      `SELECT reason, count(*) AS errors FROM results WHERE status = 'error' GROUP BY ALL ORDER BY 2 DESC, 1 LIMIT 3`,
    ),
  );
  return rows.map(({ reason, errors }) => `${count(errors, 'error')}: ${shorten(oneLine(reason), 300)}`);
}
