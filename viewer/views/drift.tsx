import type { VNode } from 'preact';
import { percent, UNKNOWN } from '../../lib/format.ts';
import { count, grouped } from '../../lib/text.ts';
import type { Night } from '../../schemas/night.ts';
import type { Nights } from '../../schemas/viewer.ts';
import { NightsChart } from '../charts/nights.tsx';
import { link, type Route, useTitle } from '../data/route.ts';
import { snapshot } from '../data/source.ts';
import { useAnswer } from '../data/use-answer.ts';
import { Badge, Simulated } from '../parts/badge.tsx';
import { Card, Table } from '../parts/card.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { describeKind } from '../parts/text.tsx';

const RECENT_NIGHTS = 7;
const CHARTED_NIGHTS = 90;

export function DriftPage({ route }: { route: Route }): VNode {
  useTitle('Drift');
  const { pipeline: only } = route.params;
  return (
    <Loaded asked={useAnswer('drift', {})}>
      {(all) => {
        const histories = all.filter(({ pipeline, nights }) => nights.length > 0 && (only ?? pipeline) === pipeline);
        if (histories.length === 0) {
          return (
            <Empty title="No nights yet">
              <code>evalpipe monitor FILE</code> grades a sample of a day's traffic, and{' '}
              <code>evalpipe schedule FILE</code> does so every night.
            </Empty>
          );
        }
        return (
          <>
            <h1>Drift</h1>
            {histories.map((history) => (
              <Pipeline key={`${history.simulated} ${history.pipeline}`} {...history} showsAll={only !== undefined} />
            ))}
          </>
        );
      }}
    </Loaded>
  );
}

function Pipeline({ pipeline, simulated, nights, showsAll }: Nights & { showsAll: boolean }): VNode {
  const charted = showsAll ? nights : nights.slice(-CHARTED_NIGHTS);
  const listed = charted.toReversed().filter(({ status }, at) => showsAll || at < RECENT_NIGHTS || status === 'alert');
  const latest = nights.at(-1) as Night;
  const floor = latest.min_pass_rate === null ? '' : ` or the dashed ${percent(latest.min_pass_rate)} floor`;
  return (
    <Card
      title={
        <>
          {pipeline} <Badge status={latest.status} /> <Simulated when={simulated} />
        </>
      }
      note={`Each night's pass rate. The band is the usual range; a night under it${floor} is an alert (!). Hollow nights were warming up, and ? had no data.`}
      aside={
        listed.length < nights.length && <a href={link(['drift'], { pipeline })}>All {count(nights.length, 'night')}</a>
      }
    >
      <NightsChart nights={charted} />
      <Table label={`Nights of ${pipeline}`} kind="listing">
        <thead>
          <tr>
            <th>Night</th>
            <th>Status</th>
            {['Pass rate', 'Band', 'Sampled', 'Errors'].map((heading) => (
              <th key={heading} class="figure">
                {heading}
              </th>
            ))}
            <th class="wide">What fell</th>
          </tr>
        </thead>
        <tbody>
          {listed.map((night) => (
            <NightRow key={night.date} night={night} />
          ))}
        </tbody>
      </Table>
    </Card>
  );
}

function NightRow({ night }: { night: Night }): VNode {
  const { date, run_id: runId, baseline } = night;
  const canOpen = runId !== null && (!snapshot || runId === snapshot.overview.listing.id);
  return (
    <tr>
      <th scope="row" class="date">
        {canOpen ? <a href={link(['runs', runId, 'failures'])}>{date}</a> : date}
      </th>
      <td>
        <Badge status={night.status} /> {night.accepted && <span class="tag">accepted</span>}
      </td>
      <td class="figure">{percent(night.pass_rate)}</td>
      <td class="figure">{baseline ? `${percent(baseline.low)}–${percent(baseline.high)}` : UNKNOWN}</td>
      <td class="figure">{grouped(night.sampled)}</td>
      <td class="figure">{night.errors}</td>
      <td class="wide">
        {night.fell.map(({ column, value, pass_rate, baseline_pass_rate: usual }) => (
          <p key={`${column} ${value}`}>
            {describeKind({ [column]: value })} <b>{percent(pass_rate)}</b>{' '}
            <small>{usual === null ? 'new' : `usually ${percent(usual)}`}</small>
          </p>
        ))}
      </td>
    </tr>
  );
}
