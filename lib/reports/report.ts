import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Run } from '../../schemas/run.ts';
import type { Summary } from '../../schemas/summary.ts';
import { InputError, messageOf } from '../errors.ts';
import type { Store } from '../store/store.ts';
import type { Screen } from '../terminal/screen.ts';

export interface ReportSource {
  store: Store;
  run: Run;
  summary: Summary;
  screen: Screen;
  /** An earlier run to say what changed against. */
  baseline?: Run;
}

/** A report in pieces, so that a large one is never in memory whole. */
export type Report = Iterable<string> | AsyncIterable<string>;

interface Format {
  /** Of the file names that call for it. */
  endings: string[];
  render(source: ReportSource): Promise<Report>;
}

/** Each is loaded only when it is asked for. */
export const FORMATS = {
  table: {
    endings: ['.txt'],
    render: async ({ summary, screen }) => [
      `${(await import('../terminal/summary-table.ts')).summaryTable(summary, screen)}\n`,
    ],
  },
  json: { endings: ['.json'], render: async ({ summary }) => [`${JSON.stringify(summary, null, 2)}\n`] },
  md: { endings: ['.md'], render: async (source) => [await (await import('./markdown.ts')).markdownReport(source)] },
  csv: { endings: ['.csv'], render: async (source) => (await import('./csv.ts')).csvReport(source) },
  junit: { endings: ['.xml'], render: async (source) => (await import('./junit.ts')).junitReport(source) },
  html: { endings: ['.html', '.htm'], render: async (source) => (await import('./html.ts')).htmlReport(source) },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

export function formatOfFile(path: string): FormatName | undefined {
  return FORMAT_NAMES.find((name) => FORMATS[name].endings.some((ending) => path.toLowerCase().endsWith(ending)));
}

export async function writeReport(path: string, report: Report): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await pipeline(report, createWriteStream(path));
  } catch (error) {
    throw new InputError(`The report could not be written to ${path}: ${messageOf(error)}`);
  }
}
