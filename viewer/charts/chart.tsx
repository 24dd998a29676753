import { type PlotOptions, plot } from '@observablehq/plot';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface ChartProps {
  /** What a screen reader says in its place. */
  label: string;
  /** The chart is drawn again only when this changes, or its width does. */
  data: unknown;
  options(width: number): PlotOptions;
}

export const GRID_LINES = { stroke: 'var(--line)', strokeOpacity: 1 };

export function Chart({ label, data, options }: ChartProps): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    observer.observe(holder.current as HTMLElement);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (width === 0) return;
    const drawn = plot({ width, ...options(width) });
    // The page's policy forbids Plot's own style element; parts.css stands in for it.
    drawn.querySelector('style')?.remove();
    drawn.ariaHidden = 'true';
    holder.current?.replaceChildren(drawn);
  }, [width, data]);

  return <div class="chart" ref={holder} role="img" aria-label={label} />;
}
