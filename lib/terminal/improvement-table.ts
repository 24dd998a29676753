import type { Improvement, TrialFigures } from '../../schemas/improve.ts';
import { nameOf, percent, pValue, usd } from '../format.ts';
import { count, oneLine } from '../text.ts';
import { describeDiff } from './comparison-table.ts';
import { heading, page } from './page.ts';
import { grid, type Screen, wrap } from './screen.ts';

export function improvementTable(found: Improvement, screen: Screen): string {
  const { original, attempts, best, simulated } = found;
  const figures = (trial: TrialFigures): string[] => [
    percent(trial.held_out_pass_rate),
    percent(trial.pass_rate),
    usd(trial.cost_per_success_usd),
  ];
  const rows = [
    ['prompt', 'run', 'held out', 'all', '/success', ''],
    ['original', original.run_id, ...figures(original), ''],
    ...attempts.map((one, at) => [`rewrite ${at + 1}`, one.run_id ?? '', ...figures(one), one.verdict]),
  ];
  const notes = attempts.map(({ change, reason }, at) =>
    wrap(oneLine(`Rewrite ${at + 1}: ${change ?? ''} ${reason}`), screen, 2),
  );
  const colour = found.outcome === 'reached' ? screen.paint.green : String;
  return page([
    heading(found.pipeline, [`improve ${nameOf(found)}`], simulated, screen),
    grid(rows, screen, [1]),
    notes,
    best?.comparison.prompt_diff ? describeDiff('original to best', best.comparison.prompt_diff, screen) : [],
    [
      screen.paint.bold(colour(wrap(found.conclusion, screen))),
      ...describeEvidence(found).map((text) => wrap(text, screen)),
    ],
    [`Spent ${usd(found.spent_usd)}${simulated ? ' (simulated)' : ''}.`],
  ]);
}

function describeEvidence({ best }: Improvement): string[] {
  if (!best) return [];
  const { shared, fixed, broken, verdict, p_value: p } = best.comparison;
  const weight = verdict === 'better' ? 'is more than noise' : 'could be noise';
  return [
    `Of ${count(shared, 'held-out case')} it fixes ${fixed.length} and breaks ${broken.length}, which ${weight} (${pValue(Number(p))}).`,
  ];
}
