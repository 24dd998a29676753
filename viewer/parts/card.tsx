import type { ComponentChildren, VNode } from 'preact';

interface CardProps {
  title: ComponentChildren;
  note?: ComponentChildren;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, note, aside, children }: CardProps): VNode {
  return (
    <section class="card">
      <header>
        <div>
          <h2>{title}</h2>
          {note && <p class="muted">{note}</p>}
        </div>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Scrolls sideways where the window is too narrow, by keyboard too. */
export function Table({ label, kind, children }: { label: string; kind?: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus
    <section class="scroller" aria-label={label} tabIndex={0}>
      <table class={kind}>{children}</table>
    </section>
  );
}

export function Facts({ facts }: { facts: [name: string, value: ComponentChildren, note?: string][] }): VNode {
  return (
    <dl class="facts">
      {facts.map(([name, value, note]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {value} {note && <small>{note}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
