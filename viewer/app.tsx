import type { VNode } from 'preact';
import { link, type Route, useRoute } from './data/route.ts';
import { snapshot } from './data/source.ts';
import { Empty } from './parts/states.tsx';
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
        {snapshot ? (
          <span class="muted">Report</span>
        ) : (
          <nav aria-label="Sections">
            <a href={link([])} aria-current={section === 'runs' && 'page'}>
              Runs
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
  const [section, runId = snapshot?.overview.listing.id, tab] = route.path;
  if (runId && (section ?? 'runs') === 'runs') return <RunPage key={runId} runId={runId} tab={tab} route={route} />;
  if ((section ?? 'runs') === 'runs') return <RunsPage route={route} />;
  return (
    <Empty title="There is no such view">
      <a href="#/">Go back to the start.</a>
    </Empty>
  );
}
