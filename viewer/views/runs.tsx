import type { VNode } from 'preact';
import { percent, percentRange, UNKNOWN, usd } from '../../lib/format.ts';
import { count, grouped } from '../../lib/text.ts';
import type { RunListing } from '../../schemas/viewer.ts';
import { History } from '../charts/history.tsx';
import { link, type Route, useTitle } from '../data/route.ts';
import { useAnswer } from '../data/use-answer.ts';
import { Badge, Simulated } from '../parts/badge.tsx';
import { Card, Table } from '../parts/card.tsx';
import { Progress, RunStatus, timeOf } from '../parts/progress.tsx';
import { Empty, Loaded } from '../parts/states.tsx';

const RECENT_RUNS = 6;
const CHARTED_RUNS = 60;

export function RunsPage({ route }: { route: Route }): VNode {
  useTitle('Runs');
  const { pipeline: only } = route.params;
  return (
    <Loaded asked={useAnswer('runs', {}, true)}>
      {({ store, runs }) => {
        const groups = byPipeline(runs.filter(({ pipeline }) => only === undefined || pipeline === only));
        if (groups.length === 0) {
          return (
            <Empty title={`No runs in ${store} yet`}>
              Make one with <code>evalpipe start FILE</code>, and it appears here. <code>evalpipe init</code> writes a
              pipeline to start from, and <code>--simulate</code> runs it with no key.
            </Empty>
          );
        }
        return (
          <>
            <h1>Runs</h1>
            {groups.map(([key, group]) => (
              <Pipeline key={key} runs={group} showsAll={only !== undefined} />
            ))}
          </>
        );
      }}
    </Loaded>
  );
}

/** Simulated runs share no history with real ones, and nightly runs would crowd out the others. */
function byPipeline(runs: RunListing[]): [key: string, runs: RunListing[]][] {
  return [...Map.groupBy(runs, ({ simulated, kind, pipeline }) => `${simulated} ${kind === 'monitor'} ${pipeline}`)];
}

function Pipeline({ runs, showsAll }: { runs: RunListing[]; showsAll: boolean }): VNode {
  const { pipeline, simulated, kind } = runs[0] as RunListing;
  const full = runs.filter(({ kind, smoke, status }) => kind === 'start' && !smoke && status === 'complete');
  const shown = runs.filter(({ status }, at) => showsAll || at < RECENT_RUNS || status === 'running');
  return (
    <Card
      title={
        <>
          {pipeline}
          {kind === 'monitor' && ', nightly'} <Simulated when={simulated} />
        </>
      }
      aside={shown.length < runs.length && <a href={link([], { pipeline })}>All {count(runs.length, 'run')}</a>}
    >
      <History runs={full.slice(0, CHARTED_RUNS)} />
      <Table label={`Runs of ${pipeline}`} kind="runs">
        <thead>
          <tr>
            <th>Run</th>
            <th>Status</th>
            <th>Leading candidate</th>
            <th class="figure">Pass rate</th>
            <th class="figure">Per success</th>
            <th class="figure">Results</th>
            <th class="figure">Spent</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </tbody>
      </Table>
    </Card>
  );
}

function RunRow({ run }: { run: RunListing }): VNode {
  const { leader } = run;
  return (
    <tr>
      <th scope="row">
        <a href={link(['runs', run.id])}>{run.id}</a> {run.kind !== 'start' && <span class="tag">{run.kind}</span>}
        {run.smoke && <span class="tag">smoke</span>}
        <small>{timeOf(run.startedAt)}</small>
      </th>
      <td>
        <RunStatus run={run} />
      </td>
      {run.status === 'running' ? (
        <td colSpan={3}>
          <Progress run={run} />
        </td>
      ) : (
        <>
          <td>
            {leader?.prompt ?? UNKNOWN} {leader?.won && <Badge status="winner" />}
            <small>{leader?.model}</small>
          </td>
          <td class="figure">
            {percent(leader?.pass_rate ?? null)}
            {leader && <small>{percentRange(leader.ci_low, leader.ci_high)}</small>}
          </td>
          <td class="figure">{usd(leader?.cost_per_success_usd ?? null)}</td>
        </>
      )}
      <td class="figure">
        {run.status === 'incomplete' && run.done < run.results && `${grouped(run.done)} of `}
        {grouped(run.results)}
      </td>
      <td class="figure">{usd(run.spentUsd)}</td>
    </tr>
  );
}
