import type { ComponentChildren, VNode } from 'preact';
import type { Asked } from '../data/use-answer.ts';

export function Empty({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

/** Shows an answer, or that it is on its way, or why there is none. */
export function Loaded<Data>({ asked, children }: { asked: Asked<Data>; children: (data: Data) => VNode }): VNode {
  const { data, error, isStale, askAgain } = asked;
  if (error !== undefined && !isStale) {
    return (
      <div class="empty" role="alert">
        <h2>This could not be shown</h2>
        <p>
          <Message text={error} />
        </p>
        <button type="button" onClick={askAgain}>
          Try again
        </button>
      </div>
    );
  }
  return (
    <div class="stack" aria-busy={isStale}>
      {data === undefined ? <p class="loading">Loading…</p> : children(data)}
    </div>
  );
}

/** One of evalpipe's own messages, which mark commands and settings with backticks. */
export function Message({ text }: { text: string }): VNode {
  return <>{text.split('`').map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</>;
}
