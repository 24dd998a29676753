import type { VNode } from 'preact';
import { link, type Route, useRoute } from './data/route.ts';
import { snapshot } from './data/source.ts';
import { Empty } from './parts/states.tsx';
import { DriftPage } from './views/drift.tsx';
import { RunPage } from './views/run.tsx';
import { RunsPage } from './views/runs.tsx';

export function App(): VNode {
  const route = useRoute();
  const section = route.path[0] ?? 'runs';
  return (
    <>
      <header class="masthead">
        <a class="brand" href="#/">
          evalpipe
        </a>
        {snapshot?.drift.length === 0 ? (
          <span class="muted">Report</span>
        ) : (
          <nav aria-label="Sections">
            <a href={link([])} aria-current={section === 'runs' && 'page'}>
              {snapshot ? 'Report' : 'Runs'}
            </a>
            <a href={link(['drift'])} aria-current={section === 'drift' && 'page'}>
              Drift
            </a>
          </nav>
        )}
      </header>
      <main>
        <Page route={route} />
      </main>
    </>
  );
}

function Page({ route }: { route: Route }): VNode {
  const [section = 'runs', runId = snapshot?.overview.listing.id, tab] = route.path;
  if (section === 'drift') return <DriftPage route={route} />;
  if (section === 'runs' && runId) return <RunPage key={runId} runId={runId} tab={tab} route={route} />;
  if (section === 'runs') return <RunsPage route={route} />;
  return (
    <Empty title="There is no such view">
      <a href="#/">Go back to the start.</a>
    </Empty>
  );
}
