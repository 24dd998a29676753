import type { CandidateSummary, GraderSummary, Summary } from '../../schemas/summary.ts';
import { duration, percent, percentRange, score, UNKNOWN, usd } from '../format.ts';
import { caveatsOf, describeBill, SIMULATED } from '../reports/notes.ts';
import { isSameCandidate } from '../run/results.ts';
import { oneLine } from '../text.ts';
import { page } from './page.ts';
import { grid, type Screen, wrap } from './screen.ts';

const MOST_DETAIL_ROWS = 16;
const DETAIL_WIDTH = { label: 24, candidate: 9 };

/** The report for a terminal. Candidates are numbered in the first table, and go by their numbers after it. */
export function summaryTable(summary: Summary, screen: Screen): string {
  const { paint } = screen;
  const colour = { met: paint.green, missed: paint.red, undecided: paint.yellow, none: String }[summary.gate];
  const sections = [
    [
      `${paint.bold(oneLine(summary.pipeline))} · ${summary.run_id} · ${summary.tier} prices`,
      ...(summary.simulated ? [paint.yellow(wrap(SIMULATED, screen))] : []),
    ],
    candidateRows(summary, screen),
    ...detailTables(summary.candidates, screen),
    [paint.bold(colour(wrap(summary.decision, screen))), ...reasons(summary, screen)],
    [...caveatsOf(summary), describeBill(summary)].map((note) => wrap(note, screen)),
  ];
  return page(sections);
}

function isWinner(candidate: CandidateSummary, { selected }: Summary): boolean {
  return selected !== null && isSameCandidate(candidate, selected);
}

function candidateRows(summary: Summary, screen: Screen): string[] {
  const rows = summary.candidates.map((candidate, at) => [
    `${at + 1}${isWinner(candidate, summary) ? '*' : ''}`,
    candidate.prompt,
    candidate.model,
    candidate.standing === 'stopped' ? UNKNOWN : `${candidate.passed}/${candidate.passed + candidate.failed}`,
    percent(candidate.pass_rate),
    percentRange(candidate.ci_low, candidate.ci_high),
    usd(candidate.cost_usd),
    usd(candidate.cost_per_success_usd),
  ]);
  const winnerAt = summary.candidates.findIndex((candidate) => isWinner(candidate, summary));
  const lines = grid([['#', 'prompt', 'model', 'passed', 'rate', '95% CI', 'cost', '/success'], ...rows], screen);
  return lines.map((line, at) => (winnerAt >= 0 && at === winnerAt + 1 ? screen.paint.green(line) : line));
}

function reasons(summary: Summary, screen: Screen): string[] {
  if (summary.gate === 'none' || summary.candidates.length === 1) return [];
  return summary.candidates.flatMap((candidate, at) =>
    isWinner(candidate, summary) || candidate.pending > 0 ? [] : [wrap(`  #${at + 1} ${candidate.why}`, screen, 5)],
  );
}

function detailTables(candidates: CandidateSummary[], screen: Screen): string[][] {
  const rows = [['', ...candidates.map((_, at) => `#${at + 1}`)], ...detailRows(candidates)];
  const across = Math.max(1, Math.floor((screen.width - DETAIL_WIDTH.label) / DETAIL_WIDTH.candidate));
  return Array.from({ length: rows.length > 1 ? Math.ceil(candidates.length / across) : 0 }, (_, page) =>
    grid(
      rows.map(([label = '', ...cells]) => [label, ...cells.slice(page * across, (page + 1) * across)]),
      screen,
    ),
  );
}

function detailRows(candidates: CandidateSummary[]): string[][] {
  const row = (label: string, cell: (candidate: CandidateSummary) => string): string[] => [
    label,
    ...candidates.map(cell),
  ];
  const graders = partRows(
    candidates.map(({ graders }) =>
      graders.flatMap((grader) => [describeGrader(grader), ...describeAgreement(grader)]),
    ),
  );
  const groups = partRows(
    candidates.map(({ groups }) =>
      groups.map(({ column, value, pass_rate }) => [`${column}: ${value}`, percent(pass_rate)]),
    ),
  );
  return [
    ...graders,
    ...groups,
    row('mean score', ({ mean_score }) => score(mean_score)),
    row('errors', ({ errors }) => String(errors)),
    row('latency p50', ({ latency_p50_ms }) => duration(latency_p50_ms)),
    row('latency p95', ({ latency_p95_ms }) => duration(latency_p95_ms)),
    row('judge cost', ({ judge_cost_usd }) => usd(judge_cost_usd)),
  ].filter(([, ...cells]) => !cells.every((cell) => [UNKNOWN, '0', '$0'].includes(cell)));
}

type Cell = [label: string, text: string];

/** A grader's pass rate, unless its mean mark says more. */
function describeGrader({ grader, scale, mean_score, pass_rate }: GraderSummary): Cell {
  if (scale && (scale[0] !== 0 || scale[1] !== 1)) return [`${grader} (${scale.join('–')})`, score(mean_score)];
  return pass_rate === null || Number(mean_score) > 1
    ? [`${grader} (mean)`, score(mean_score)]
    : [grader, percent(pass_rate)];
}

function describeAgreement({ grader, calibration }: GraderSummary): Cell[] {
  return calibration ? [[`${grader} vs labels`, percent(calibration.agreement)]] : [];
}

function partRows(cellsByCandidate: Cell[][]): string[][] {
  const lookups = cellsByCandidate.map((cells) => new Map(cells));
  const labels = [...new Set(lookups.flatMap((cells) => [...cells.keys()]))];
  const rows = labels
    .slice(0, MOST_DETAIL_ROWS)
    .map((label) => [label, ...lookups.map((cells) => cells.get(label) ?? UNKNOWN)]);
  const more = labels.length - rows.length;
  return more > 0 ? [...rows, [`${more} more in --json`, ...lookups.map(() => '')]] : rows;
}
