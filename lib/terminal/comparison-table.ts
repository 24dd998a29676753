import type { ComparedSide, Comparison, Comparisons, GraderChange } from '../../schemas/comparison.ts';
import { nameOf, percent, points, pointsRange, score, signed, usd } from '../format.ts';
import { count, oneLine, plainText, someOf } from '../text.ts';
import { heading, page } from './page.ts';
import { grid, type Screen, wrap } from './screen.ts';

const MOST_IDS = 12;
const MOST_GRADERS = 24;
const MOST_DIFF_LINES = 40;

export function comparisonTable({ comparisons, simulated, unmatched }: Comparisons, screen: Screen): string {
  const diffs = new Map(comparisons.map(({ a, b, prompt_diff: diff }) => [diff, `${a.prompt} (A) to ${b.prompt} (B)`]));
  const alone = Object.entries(unmatched).filter(([, candidates]) => candidates.length > 0);
  return page([
    heading('compare', [count(comparisons.length, 'pair')], simulated, screen),
    ...[...diffs].map(([diff, title]) => (diff === null ? [] : describeDiff(title, diff, screen))),
    ...comparisons.flatMap((comparison) => describeComparison(comparison, screen)),
    alone.map(([side, all]) => wrap(`Only in ${side.toUpperCase()}: ${someOf(all.map(nameOf), MOST_IDS)}`, screen, 2)),
  ]);
}

export function describeDiff(title: string, diff: string, screen: Screen): string[] {
  const { paint } = screen;
  const lines = plainText(diff).replaceAll('\t', '  ').split('\n');
  const shown = lines.slice(0, MOST_DIFF_LINES).map((line) => {
    const colour = line.startsWith('+') ? paint.green : line.startsWith('-') ? paint.red : paint.dim;
    return colour(wrap(line.trimEnd(), screen, 1));
  });
  const more = lines.length > shown.length ? [`${count(lines.length - shown.length, 'more line')} in --json`] : [];
  return [paint.bold(wrap(oneLine(`Prompt: ${title}`), screen, 2)), ...shown, ...more];
}

function describeComparison(comparison: Comparison, screen: Screen): string[][] {
  const { a, b, verdict, regressed, conclusion } = comparison;
  const { paint } = screen;
  const title = (letter: string, side: ComparedSide): string =>
    paint.bold(wrap(`${letter}  ${oneLine(nameOf(side))} · ${side.run_id}`, screen, 3));
  const lists = (['fixed', 'broken', 'new', 'gone', 'unresolved'] as const)
    .filter((name) => comparison[name].length > 0)
    .map((name) => wrap(`${comparison[name].length} ${name}: ${someOf(comparison[name], MOST_IDS)}`, screen, 2));
  const colour = regressed ? paint.red : verdict === 'better' ? paint.green : String;
  return [
    [title('A', a), title('B', b), ...grid(figureRows(comparison), screen)],
    [...lists, ...notesOf(comparison).map((note) => wrap(note, screen)), paint.bold(colour(wrap(conclusion, screen)))],
  ];
}

function figureRows({ a, b, fixed, broken, difference, cost_change: costChange, graders }: Comparison): string[][] {
  const change = difference === null ? '' : signed(points(difference));
  const moved = graders.toSorted((x, y) => y.broken + y.fixed - x.broken - x.fixed).slice(0, MOST_GRADERS);
  const costs = [a, b].map(({ cost_per_success_usd: costUsd }) => costUsd);
  const cost = [
    'cost a success',
    ...costs.map(usd),
    costChange === null ? '' : signed(`${points(costChange)}%`),
    '',
    '',
  ];
  return [
    ['', 'A', 'B', 'change', 'fixed', 'broken'],
    ['pass rate', percent(a.pass_rate), percent(b.pass_rate), change, String(fixed.length), String(broken.length)],
    ...graders.filter((grader) => moved.includes(grader)).map(graderRow),
    ...(graders.length > moved.length ? [[`  ${graders.length - moved.length} more in --json`]] : []),
    ...(costs.some((costUsd) => costUsd !== null) ? [cost] : []),
  ];
}

function graderRow({ grader, measure, a, b, fixed, broken }: GraderChange): string[] {
  const [show, showChange] = measure === 'score' ? [score, score] : [percent, points];
  const change = a === null || b === null ? '' : signed(showChange(b - a));
  return [measure === 'score' ? `${grader} (mean)` : grader, show(a), show(b), change, String(fixed), String(broken)];
}

function notesOf({ a, b, shared, ci_low: low, ci_high: high, unresolved }: Comparison): string[] {
  return [
    unresolved.length > 0 && 'Unresolved cases are in error or unfinished on a side, and are left out.',
    a.tier !== b.tier && `A is at ${a.tier} prices and B at ${b.tier} prices, so their costs are not compared.`,
    low !== null &&
      high !== null &&
      `On ${count(shared, 'shared case')}, the 95% interval of the change is ${pointsRange(low, high)}.`,
  ].filter((note) => note !== false);
}
