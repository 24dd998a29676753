import type { VNode } from 'preact';
import { duration, percent, percentRange, score, usd } from '../../lib/format.ts';
import { caveatsOf, describeBill } from '../../lib/reports/notes.ts';
import { isSameCandidate } from '../../lib/run/results.ts';
import { grouped } from '../../lib/text.ts';
import type { Summary } from '../../schemas/summary.ts';
import { Tradeoff } from '../charts/tradeoff.tsx';
import { link } from '../data/route.ts';
import { Badge } from '../parts/badge.tsx';
import { CandidateName, ModelLegend } from '../parts/candidate.tsx';
import { Card, Table } from '../parts/card.tsx';
import { Message } from '../parts/states.tsx';
import { Breakdown } from './breakdown.tsx';
import { Scores } from './scores.tsx';
import type { TabProps } from './tab.ts';

export function Decision(props: TabProps): VNode {
  const { summary, listing } = props.overview;
  const [verdict = '', ...rest] = summary.decision.split(/(?<=\.) (?=[A-Z\d])/);
  return (
    <>
      <section
        class={`card verdict is-${summary.status === 'incomplete' ? 'undecided' : summary.gate}`}
        aria-label="The decision"
      >
        {listing.kind === 'monitor' && listing.leader ? (
          <p>
            <strong>{percent(listing.leader.pass_rate)} of this sample of traffic passed.</strong>{' '}
            <a href={link(['drift'])}>See it against the nights before.</a>
          </p>
        ) : (
          <p>
            <strong>{verdict}</strong> <Message text={rest.join(' ')} />
          </p>
        )}
        <p class="muted">{[...caveatsOf(summary), describeBill(summary)].join(' ')}</p>
      </section>
      <Card
        title="Pass rate against cost"
        note={`Up and to the left is better. Lines are 95% intervals; costs are at ${summary.tier} prices.`}
        aside={<ModelLegend candidates={summary.candidates} />}
      >
        <Tradeoff summary={summary} />
        <Candidates summary={summary} />
      </Card>
      <Scores {...props} />
      <Breakdown summary={summary} />
    </>
  );
}

function Candidates({ summary: { run_id, candidates, selected, gate } }: { summary: Summary }): VNode {
  const isJudged = candidates.some(({ graders }) => graders.some(({ judged }) => judged));
  const cases = (candidate: number, status: string, results: number): VNode | number =>
    results > 0 ? <a href={link(['runs', run_id, 'grid'], { candidate, status })}>{grouped(results)}</a> : 0;
  return (
    <Table label="Candidates" kind="candidates">
      <thead>
        <tr>
          <th>Candidate</th>
          <th class="figure">Pass rate</th>
          <th class="figure">Passed</th>
          <th class="figure">Failed</th>
          <th class="figure">Errors</th>
          <th class="figure">Score</th>
          <th class="figure">Per success</th>
          <th class="figure">Cost</th>
          <th class="figure">Latency</th>
          {gate !== 'none' && <th>Against the bar</th>}
        </tr>
      </thead>
      <tbody>
        {candidates.map((candidate, at) => {
          const won = selected !== null && isSameCandidate(candidate, selected);
          const { cost_per_success_low_usd: low, cost_per_success_high_usd: high } = candidate;
          return (
            <tr key={at} class={won ? 'won' : undefined}>
              <th scope="row">
                <CandidateName at={at} among={candidates} />
              </th>
              <td class="figure">
                <b>{percent(candidate.pass_rate)}</b>
                {candidate.ci_low !== null && <small>{percentRange(candidate.ci_low, candidate.ci_high)}</small>}
              </td>
              <td class="figure">{cases(at, 'pass', candidate.passed)}</td>
              <td class="figure">{cases(at, 'fail', candidate.failed)}</td>
              <td class="figure">{cases(at, 'error', candidate.errors)}</td>
              <td class="figure">{score(candidate.mean_score)}</td>
              <td class="figure">
                <b>{usd(candidate.cost_per_success_usd)}</b>
                {low !== null && <small>{`${usd(low)}–${usd(high)}`}</small>}
              </td>
              <td class="figure">
                {usd(candidate.cost_usd)}
                {isJudged && <small>judge {usd(candidate.judge_cost_usd)}</small>}
              </td>
              <td class="figure">
                {duration(candidate.latency_p50_ms)}
                {candidate.latency_p95_ms !== null && <small>p95 {duration(candidate.latency_p95_ms)}</small>}
              </td>
              {gate !== 'none' && (
                <td class="why">
                  <Badge status={won ? 'winner' : candidate.standing} />
                  <small>{candidate.why}</small>
                </td>
              )}
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}
