import type { Plan } from '../../schemas/plan.ts';
import type { Run } from '../../schemas/run.ts';
import type { Summary } from '../../schemas/summary.ts';
import { savingOf } from './early-stop.ts';
import { explainCandidate, explainDecision } from './explain.ts';
import { tidy } from './figures.ts';
import type { Measures } from './measure.ts';
import { couldOvertake, gateOf, standingOf, winnerOf } from './standing.ts';

export function decide(run: Run, plan: Pick<Plan, 'gate'>, { candidates: measured, tally }: Measures): Summary {
  const bar = plan.gate.minPassRate;
  const candidates = measured.map((candidate) => ({ ...candidate, standing: standingOf(candidate, bar) }));
  const gate = gateOf(plan.gate, candidates);
  const isUnfinished = candidates.some(({ pending }) => pending > 0);
  const winner = isUnfinished ? undefined : winnerOf(candidates);

  const hasErrors = candidates.some(({ errors }) => errors > 0);
  const isContested =
    hasErrors && plan.gate.needs === 'some' && candidates.some((rival) => winner && couldOvertake(rival, winner));
  const errorsMatter = gate === 'none' ? hasErrors : gate === 'undecided' || isContested;
  const status = isUnfinished || errorsMatter ? 'incomplete' : 'complete';
  const confirmed = bar !== null && winner?.ci_low != null && winner.ci_low >= bar;

  return {
    run_id: run.id,
    pipeline: run.pipeline,
    status,
    stop: status === 'incomplete' ? run.stop : null,
    simulated: run.simulated,
    tier: run.settings.batch ? 'batch' : 'standard',
    min_pass_rate: bar,
    gate,
    decision: explainDecision({ ...plan.gate, gate, candidates, winner, confirmed, isContested }),
    selected: winner ? { prompt: winner.prompt, model: winner.model } : null,
    confirmed,
    spent_usd: tidy(tally.spentUsd) ?? 0,
    possibly_billed_usd: tidy(tally.possiblyBilledUsd) ?? 0,
    calls: tally.calls,
    unpriced_calls: tally.unpricedCalls,
    reused_calls: tally.reused,
    ...(run.settings.earlyStop && { early_stop: savingOf(candidates) }),
    candidates: candidates.map((candidate) => ({ ...candidate, why: explainCandidate(candidate, winner, bar) })),
  };
}
