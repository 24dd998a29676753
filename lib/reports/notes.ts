import type { CandidateSummary, Saving, Summary } from '../../schemas/summary.ts';
import { percent, score, usd } from '../format.ts';
import { sumBy } from '../sum.ts';
import { count, oneLine } from '../text.ts';

export const SIMULATED = 'Simulated: no model was called, and these figures say nothing of real ones.';

export function describeBill({
  simulated,
  spent_usd,
  calls,
  reused_calls,
  unpriced_calls,
  possibly_billed_usd,
  early_stop,
}: Summary): string {
  return [
    `Spent ${usd(spent_usd)}${simulated ? ' (simulated)' : ''} on ${count(calls, 'call')}.`,
    unpriced_calls > 0 && `That leaves out ${count(unpriced_calls, 'call')} of unknown cost.`,
    possibly_billed_usd > 0 &&
      `Up to ${usd(possibly_billed_usd)} more was possibly billed, for replies that never arrived.`,
    reused_calls > 0 && `Reused stored replies for ${count(reused_calls, 'call')}.`,
    early_stop && describeSaving(early_stop),
  ]
    .filter(Boolean)
    .join(' ');
}

function describeSaving({ skipped_results: skipped, estimated_saved_usd: savedUsd }: Saving): string {
  if (skipped === 0) return 'No candidate was stopped early.';
  return `Stopping early skipped ${count(skipped, 'result')}${savedUsd ? `, which would have cost about ${usd(savedUsd)}` : ''}.`;
}

/** What a reader must know to trust the table, in every format. */
export function caveatsOf({ candidates, stop }: Summary): string[] {
  const caveat = (field: keyof CandidateSummary, noun: string, what: string): string[] => {
    const total = sumBy(candidates, (candidate) => Number(candidate[field]));
    return total > 0 ? [`${count(total, noun)} ${what}.`] : [];
  };
  return [
    ...(stop ? [stop.cause === 'cancelled' ? stop.message : `The run stopped: ${stop.message}`] : []),
    ...caveat('pending', 'result', 'not in yet: the run is unfinished'),
    ...caveat('errors', 'error', 'left out of the pass rates, and counted as failing against the bar'),
    ...caveat('ungraded', 'result', 'left out of the pass rates, with no grader that can fail them'),
    ...caveat('cut_off', 'output', 'cut off at the token limit'),
    ...caveat('refused', 'request', 'refused by the model'),
    ...agreementNotes(candidates),
  ];
}

function agreementNotes(candidates: CandidateSummary[]): string[] {
  const notes = candidates.flatMap(({ graders }) =>
    graders.flatMap(({ grader, calibration }) => {
      if (!calibration) return [];
      const { agreement, labels, kappa } = calibration;
      const beyondChance = kappa === null ? '' : ` (kappa ${score(kappa)})`;
      return [
        `The judge of ${oneLine(grader)} agreed with ${percent(agreement)} of ${count(labels, 'label')}${beyondChance}.`,
      ];
    }),
  );
  return [...new Set(notes)];
}
