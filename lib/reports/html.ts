import { buildPage } from '../viewer/page.ts';
import { takeSnapshot } from '../viewer/snapshot.ts';
import type { Report, ReportSource } from './report.ts';

/** The viewer with one run inside it. */
export async function htmlReport({ store, run, summary, baseline }: ReportSource): Promise<Report> {
  return [(await buildPage(await takeSnapshot(store, run, summary, baseline))).html];
}
