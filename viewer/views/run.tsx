import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { SIMULATED } from '../../lib/reports/notes.ts';
import { count } from '../../lib/text.ts';
import type { RunOverview } from '../../schemas/viewer.ts';
import { link, type Route, useTitle } from '../data/route.ts';
import { snapshot } from '../data/source.ts';
import { useAnswer } from '../data/use-answer.ts';
import { Progress, RunStatus, timeOf } from '../parts/progress.tsx';
import { Empty, Loaded, Message } from '../parts/states.tsx';
import { Compare } from './compare.tsx';
import { Decision } from './decision.tsx';
import { Failures } from './failures.tsx';
import { Grid } from './grid.tsx';
import type { TabProps } from './tab.ts';

const TABS = new Map<string, [name: string, View: (props: TabProps) => VNode]>([
  ['decision', ['Decision', Decision]],
  ['failures', ['Failures', Failures]],
  ['grid', ['Grid', Grid]],
  ['compare', ['Compare', Compare]],
]);

export function RunPage({ runId, tab = 'decision', route }: { runId: string; tab?: string; route: Route }): VNode {
  const [isLive, setLive] = useState(false);
  const asked = useAnswer('run', { run: runId }, isLive);
  const status = asked.data?.listing.status;
  useEffect(() => {
    if (status) setLive(status === 'running');
  }, [status]);
  const [name, View] = TABS.get(tab) ?? [];
  useTitle(`${name ?? 'Run'} · ${asked.data?.listing.pipeline ?? runId}`);

  return (
    <Loaded asked={asked}>
      {(overview) => {
        const props = { runId, overview, params: route.params, isLive };
        return (
          <>
            <Heading overview={overview} />
            <nav class="tabs" aria-label="Views of this run">
              {[...TABS].map(([path, [text]]) => (
                <a key={path} href={link(['runs', runId, path])} aria-current={path === tab && 'page'}>
                  {text}
                </a>
              ))}
            </nav>
            {View ? <View {...props} /> : <Empty title="There is no such view">Pick one above.</Empty>}
          </>
        );
      }}
    </Loaded>
  );
}

function Heading({ overview: { listing: run, description, cases, summary } }: { overview: RunOverview }): VNode {
  const about = [run.id, timeOf(run.startedAt), count(cases, 'case'), count(summary.candidates.length, 'candidate')];
  return (
    <header class="heading">
      <div class="row">
        <h1>{run.pipeline}</h1>
        <RunStatus run={run} />
        {run.kind !== 'start' && <span class="tag">{run.kind}</span>}
        {run.smoke && <span class="tag">smoke</span>}
        <span class="muted about">{about.join(' · ')}</span>
      </div>
      {description && <p class="muted">{description}</p>}
      {run.status === 'running' && <Progress run={run} />}
      {run.simulated && <p class="notice simulated">{SIMULATED}</p>}
      {run.status === 'incomplete' && (
        <p class="notice">
          {summary.stop?.message ?? 'This run is incomplete.'} To go on:{' '}
          <code>
            evalpipe resume {run.id}
            {summary.stop?.cause === 'budget' && ' --budget USD'}
          </code>
        </p>
      )}
      {snapshot?.sampleNote && (
        <p class="notice">
          <Message text={snapshot.sampleNote} />
        </p>
      )}
    </header>
  );
}
