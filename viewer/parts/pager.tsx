import type { VNode } from 'preact';
import { grouped } from '../../lib/text.ts';
import { amend, numberIn } from '../data/route.ts';

export function pageOf(param: string | undefined): number {
  return numberIn(param) || 1;
}

export function Pager({ page, pages }: { page: number; pages: number }): VNode | null {
  if (pages <= 1 && page === 1) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <button type="button" disabled={page <= 1} onClick={() => amend({ page: Math.min(page - 1, pages || 1) })}>
        Previous
      </button>
      <span>
        Page {grouped(page)} of {grouped(pages)}
      </span>
      <button type="button" disabled={page >= pages} onClick={() => amend({ page: page + 1 })}>
        Next
      </button>
    </nav>
  );
}
