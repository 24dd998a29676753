import type { VNode } from 'preact';
import { nameOf, percent, usd } from '../../lib/format.ts';
import { isSameCandidate } from '../../lib/run/results.ts';
import { count, grouped, oneLine } from '../../lib/text.ts';
import { MOST_HEAT_CELLS } from '../../lib/viewer/limits.ts';
import type { Worth } from '../../schemas/failures.ts';
import type { Candidate } from '../../schemas/plan.ts';
import type { FailureCell, FailureMap } from '../../schemas/viewer.ts';
import { amended, link, numberIn, type Params } from '../data/route.ts';
import { useAnswer } from '../data/use-answer.ts';
import { CandidateName } from '../parts/candidate.tsx';
import { Card, Table } from '../parts/card.tsx';
import { Empty, Loaded, Message } from '../parts/states.tsx';
import { describeKind } from '../parts/text.tsx';
import { causeOf, filterOf, HeatMap } from './heat-map.tsx';
import type { TabProps } from './tab.ts';

const ADVISED_GROUPS = 5;

type GridLink = (filter: Params) => string;

export function Failures({ runId, overview, params, isLive }: TabProps): VNode {
  const { candidates } = overview.summary;
  return (
    <Loaded asked={useAnswer('failures', { run: runId }, isLive)}>
      {(failures) => {
        if (failures.groups.length + failures.errors.length === 0) {
          const isFinished = candidates.every(({ pending }) => pending === 0);
          return isFinished ? (
            <Empty title="Nothing failed">
              Add harder cases, or stricter graders, to learn where these prompts break.
            </Empty>
          ) : (
            <Empty title="Nothing has failed so far">Some results are still to come.</Empty>
          );
        }
        const first = failures.focus ?? failures.groups[0];
        const firstAt = candidates.findIndex((candidate) => first && isSameCandidate(candidate, first));
        const at = Math.min(numberIn(params.candidate) ?? Math.max(0, firstAt), candidates.length - 1);
        const toGrid: GridLink = (filter) => link(['runs', runId, 'grid'], { candidate: at, ...filter });
        return (
          <>
            <nav class="siblings" aria-label="Candidates">
              {candidates.map(({ failed }, candidate) => (
                <a key={candidate} href={amended({ candidate })} aria-current={candidate === at}>
                  <CandidateName at={candidate} among={candidates} />
                  <small>{grouped(failed)} failed</small>
                </a>
              ))}
            </nav>
            <OfCandidate failures={failures} candidate={candidates[at] as Candidate} toGrid={toGrid} />
            {failures.errors.length > 0 && <Errors errors={failures.errors} toGrid={toGrid} />}
          </>
        );
      }}
    </Loaded>
  );
}

function OfCandidate(props: { failures: FailureMap; candidate: Candidate; toGrid: GridLink }): VNode {
  const { failures, candidate, toGrid } = props;
  const groups = failures.groups.filter((group) => isSameCandidate(group, candidate));
  const flaky = failures.flaky.filter((item) => isSameCandidate(item, candidate));
  if (groups.length === 0) return <Empty title={`${nameOf(candidate)} has no failures`}>Pick another above.</Empty>;
  const isStopped = failures.candidates.some((one) => isSameCandidate(one, candidate) && one.skipped > 0);
  const limit = groups.length === MOST_HEAT_CELLS ? ` Only the ${MOST_HEAT_CELLS} largest groups are drawn.` : '';
  return (
    <>
      {isStopped && <p class="notice">This candidate was stopped early, so these are only some of its failures.</p>}
      <div class="pair">
        <Card title="Where it fails" note={`Kind of case by grader. A click opens the cases.${limit}`}>
          <HeatMap groups={groups} hrefOf={(group) => toGrid(filterOf(group))} />
        </Card>
        <Card title="What to try" note="The largest groups first.">
          <ul class="groups">
            {groups.slice(0, ADVISED_GROUPS).map((group, at) => (
              <Advice key={at} group={group} earlier={groups.slice(0, at)} toGrid={toGrid} />
            ))}
          </ul>
        </Card>
      </div>
      {flaky.length > 0 && (
        <Card title="Flaky cases" note="They pass on some repeats and fail on others.">
          <p class="row">
            {flaky.map(({ case_id, passed, failed }) => (
              <a key={case_id} href={toGrid({ status: 'fail', case: case_id })}>
                {oneLine(case_id)} ({passed} of {passed + failed})
              </a>
            ))}
          </p>
        </Card>
      )}
    </>
  );
}

function Advice({ group, earlier, toGrid }: { group: FailureCell; earlier: FailureCell[]; toGrid: GridLink }): VNode {
  const { kinds, failures, technique, example, if_mended: worth } = group;
  const isRepeated = earlier.some((other) => other.technique.advice === technique.advice);
  return (
    <li>
      <p>
        <a href={toGrid(filterOf(group))}>{count(failures, 'failure')}</a> <b>{causeOf(group)}</b>{' '}
        <span class="tag">{describeKind(kinds)}</span>
      </p>
      {example && <small class="preview">{oneLine(`${example.caseId}: ${example.reason}`)}</small>}
      {!isRepeated && (
        <p>
          <Message text={`${technique.because} ${technique.advice}`} />
        </p>
      )}
      {worth && group.mendable > 0 && <p class="muted">{describeWorth(worth)}</p>}
    </li>
  );
}

function describeWorth({ pass_rate, meets_bar, cost_per_success_usd: costUsd, saving }: Worth): string {
  const cost = costUsd === null ? '' : ` at ${usd(costUsd)} a success`;
  const bar = meets_bar === null ? '' : meets_bar ? ', which meets the bar' : ', still under the bar';
  const saved = meets_bar && saving && saving > 0 ? ` and costs ${percent(saving)} less than the winner` : '';
  return `Mending these alone gives ${percent(pass_rate)}${cost}${bar}${saved}.`;
}

function Errors({ errors, toGrid }: { errors: FailureMap['errors']; toGrid: GridLink }): VNode {
  return (
    <Card title="Errors" note="Of every candidate. They are neither passes nor failures.">
      <Table label="Errors" kind="errors">
        <tbody>
          {errors.map(({ reason, errors, case_id }, at) => (
            <tr key={at}>
              <td class="figure">
                <a href={toGrid({ candidate: undefined, status: 'error', case: case_id })}>{count(errors, 'error')}</a>
              </td>
              <td>{oneLine(reason)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
