import { extname } from 'node:path';
import { loadSummary } from '../../lib/analysis/summary.ts';
import { InputError } from '../../lib/errors.ts';
import { FORMAT_NAMES, FORMATS, type FormatName, formatOfFile, writeReport } from '../../lib/reports/report.ts';
import { openStore } from '../../lib/store/open.ts';
import { findRun } from '../../lib/store/runs.ts';
import { screenOf } from '../../lib/terminal/screen.ts';
import { nextSteps } from '../ending/next-steps.ts';
import type { ReportingOptions } from '../options.ts';
import { printAll, tell } from '../output.ts';
import { findBaseline } from '../settings/baseline.ts';

interface ReportOptions extends ReportingOptions {
  format?: FormatName;
  output?: string;
  baseline?: string;
}

export default async function report(prefix: string | undefined, options: ReportOptions): Promise<void> {
  const { output, json } = options;
  const store = await openStore(options.store);
  const run = await findRun(store, prefix);
  const summary = await loadSummary(store, run);
  const format = options.format ?? (json ? 'json' : formatFor(output));
  if (options.baseline !== undefined && format !== 'md' && format !== 'html')
    throw new InputError('--baseline goes with --format md or html. In a terminal, use `evalpipe compare`.');
  const rendered = await FORMATS[format].render({
    store,
    run,
    summary,
    baseline: await findBaseline(store, options.baseline, run),
    screen: screenOf(output ? undefined : process.stdout),
  });

  await (output ? writeReport(output, rendered) : printAll(rendered, format));
  if (output) tell(`Wrote ${output}`);
  if (summary.status === 'incomplete') for (const step of await nextSteps(store, run, summary)) tell(step);
}

function formatFor(output = ''): FormatName {
  const format = extname(output) === '' ? 'table' : formatOfFile(output);
  if (format) return format;
  const endings = FORMAT_NAMES.flatMap((name) => FORMATS[name].endings).join(', ');
  throw new InputError(`There is no ${extname(output)} report. End the name in one of ${endings}, or give --format.`);
}
