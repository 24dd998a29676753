import type { VNode } from 'preact';
import { grouped, plainText } from '../../lib/text.ts';
import type { Excerpt } from '../../schemas/viewer.ts';
import { amended } from '../data/route.ts';
import { snapshot } from '../data/source.ts';

/** A prompt, an output or a reason: shown as written, and never as markup. */
export function Verbatim({ excerpt: { text, length }, kind }: { excerpt: Excerpt; kind?: 'prose' }): VNode {
  return (
    <>
      <pre class={kind}>{text === '' ? <i class="muted">empty</i> : plainText(text)}</pre>
      {text.length < length && (
        <p class="muted">
          The first {grouped(text.length)} of {grouped(length)} characters.{' '}
          {snapshot ? 'The rest is not in this file.' : <a href={amended({ whole: 'yes' })}>Show all</a>}
        </p>
      )}
    </>
  );
}

export function Kinds({ kinds }: { kinds: Record<string, string> }): VNode {
  return (
    <>
      {Object.entries(kinds).map(([column, value]) => (
        <span key={column} class="tag" title={column}>
          {plainText(value) || `no ${column}`}
        </span>
      ))}
    </>
  );
}

export function describeKind(kinds: Record<string, string>): string {
  const parts = Object.entries(kinds).map(([column, value]) => `${column}: ${plainText(value) || '(blank)'}`);
  return parts.join(', ') || 'All cases';
}

/** The causes of a failure that are no grader's doing. */
export const CAUSES = { cut_off: 'Cut off', refused: 'Refused', other: 'Transform or threshold' };
