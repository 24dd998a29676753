import type { Night } from '../../schemas/night.ts';
import { percent } from '../format.ts';
import { asText } from '../json.ts';
import { describeKind, headlineOf } from '../monitor/describe.ts';
import { alertLine } from '../monitor/drift.ts';
import type { SampleVerdict } from '../monitor/verdicts.ts';
import { SIMULATED } from '../reports/notes.ts';
import { count, oneLine, shorten } from '../text.ts';
import { page } from './page.ts';
import { grid, type Screen, wrap } from './screen.ts';

const BAR_WIDTH = 20;
const MOST_CHARACTERS = 240;

/** A night for a terminal. `trend` ends with the night itself. */
export function nightReport(night: Night, trend: Night[], verdicts: SampleVerdict[], screen: Screen): string {
  const { paint } = screen;
  const colour = { ok: paint.green, alert: paint.red, warming_up: String, no_data: paint.yellow }[night.status];
  const sections = [
    [
      [paint.bold(oneLine(night.pipeline)), night.date, night.run_id].filter(Boolean).join(' · '),
      ...(night.simulated ? [paint.yellow(wrap(SIMULATED, screen))] : []),
    ],
    [
      paint.bold(colour(wrap(headlineOf(night), screen))),
      ...night.fell.map((kind) => wrap(`  ${describeKind(kind)}`, screen, 4)),
    ],
    trend.length > 1 ? trendRows(trend, screen) : [],
    ...verdicts.map((verdict) => [describeVerdict(verdict, screen, MOST_CHARACTERS)]),
    [
      `Sampled ${night.sampled} of ${count(night.records, 'record')}.${night.skipped > 0 ? ` Skipped ${night.skipped} that could not be used.` : ''}`,
    ],
  ];
  return page(sections);
}

function trendRows(trend: Night[], screen: Screen): string[] {
  const rows = trend.map(({ date, passed, failed, pass_rate, baseline, min_pass_rate, status, accepted }) => [
    date,
    `${passed}/${passed + failed}`,
    percent(pass_rate),
    '█'.repeat(status === 'no_data' ? 0 : Math.floor((pass_rate ?? 0) * BAR_WIDTH)),
    percent(alertLine(baseline, min_pass_rate)),
    accepted && status === 'alert' ? 'accepted' : status,
  ]);
  return grid([['night', 'passed', 'rate', '', 'alert under', 'status'], ...rows], screen);
}

/** Each field is cut to `most` characters. */
export function describeVerdict(
  { status, origin, vars, output, reason }: SampleVerdict,
  screen: Screen,
  most: number,
): string {
  const field = (name: string, value: unknown): string =>
    wrap(`  ${shorten(oneLine(name), 40)}: ${shorten(oneLine(asText(value)), most)}`, screen, 4);
  return [
    `${status === 'fail' ? screen.paint.red(status) : screen.paint.green(status)} ${oneLine(origin)}`,
    ...Object.entries(vars).map(([name, value]) => field(name, value)),
    field('output', output),
    field('verdict', reason),
  ].join('\n');
}
