import type { VNode } from 'preact';
import { grouped } from '../../lib/text.ts';
import type { RunListing } from '../../schemas/viewer.ts';
import { Badge } from './badge.tsx';

export function RunStatus({ run }: { run: RunListing }): VNode {
  return <Badge status={run.status === 'complete' ? (run.gate ?? 'none') : run.status} />;
}

export function Progress({ run: { done, results, temporalUrl } }: { run: RunListing }): VNode {
  return (
    <span class="progress">
      <progress value={done} max={results} aria-label="Results in" />
      <span>
        {grouped(done)} of {grouped(results)}
      </span>
      {temporalUrl && /^https?:/.test(temporalUrl) && (
        <a href={temporalUrl} target="_blank" rel="noreferrer">
          Open in Temporal
        </a>
      )}
    </span>
  );
}

export function timeOf(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}
