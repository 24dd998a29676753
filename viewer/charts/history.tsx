import { axisX, axisY, dot, gridY, line, type Markish, type PlotOptions, ruleX, ruleY } from '@observablehq/plot';
import type { VNode } from 'preact';
import { nameOf, percent, usd } from '../../lib/format.ts';
import type { Leader, RunListing } from '../../schemas/viewer.ts';
import { timeOf } from '../parts/progress.tsx';
import { Chart, GRID_LINES } from './chart.tsx';
import { percentTick, rateDomain, usdTick } from './ticks.ts';

type Point = Leader & { at: number; startedAt: string };

/** The leading candidate of each run, oldest first. Runs are evenly spaced, since they come in bursts. */
export function History({ runs }: { runs: RunListing[] }): VNode | null {
  const points: Point[] = runs
    .toReversed()
    .flatMap(({ leader, startedAt }) => (leader ? [{ ...leader, startedAt }] : []))
    .map((point, at) => ({ ...point, at }));
  if (points.length < 2) return null;
  const bar = runs[0]?.minPassRate ?? null;
  const dearest = Math.max(...points.map((point) => point.cost_per_success_usd ?? 0));
  const data = JSON.stringify(points);

  return (
    <div class="pair">
      <figure>
        <figcaption>Pass rate of the leading candidate</figcaption>
        <Chart
          label={`Pass rate by run: ${points.map(({ pass_rate }) => percent(pass_rate)).join(', ')}`}
          data={data}
          options={(width) => ({
            y: { domain: rateDomain([bar, ...points.map(({ ci_low }) => ci_low)]) },
            ...trend(points, 'pass_rate', width, [
              axisY({ ticks: 3, tickSize: 0, tickFormat: percentTick, label: null }),
              ruleY(bar === null ? [] : [bar], { stroke: 'var(--good)', strokeDasharray: '5 4' }),
              ruleX(points, { x: 'at', y1: 'ci_low', y2: 'ci_high', stroke: 'var(--accent)', strokeOpacity: 0.35 }),
            ]),
          })}
        />
      </figure>
      {dearest > 0 && (
        <figure>
          <figcaption>Its cost per success</figcaption>
          <Chart
            label={`Cost per success by run: ${points.map((point) => usd(point.cost_per_success_usd)).join(', ')}`}
            data={data}
            options={(width) => ({
              y: { domain: [0, dearest * 1.1] },
              ...trend(points, 'cost_per_success_usd', width, [
                axisY({ ticks: 3, tickSize: 0, tickFormat: usdTick, label: null }),
              ]),
            })}
          />
        </figure>
      )}
    </div>
  );
}

function trend(points: Point[], y: keyof Point, width: number, behind: Markish[]): PlotOptions {
  const every = Math.ceil(points.length / Math.max(1, Math.floor(width / 130)));
  const dateOf = (at: number): string =>
    new Date(points[at]?.startedAt ?? 0).toLocaleString(undefined, {
      month: 'short',
      day: 'numeric',
      hour: 'numeric',
      minute: 'numeric',
    });
  return {
    height: 150,
    marginTop: 10,
    marginLeft: 58,
    marginRight: 16,
    marginBottom: 26,
    x: { inset: 36 },
    marks: [
      gridY({ ...GRID_LINES, ticks: 3 }),
      axisX({ ticks: points.map(({ at }) => at).filter((at) => at % every === 0), tickFormat: dateOf, label: null }),
      ...behind,
      line(points, { x: 'at', y, stroke: 'var(--accent)', strokeWidth: 2 }),
      dot(points, {
        x: 'at',
        y,
        r: 4,
        fill: 'var(--accent)',
        stroke: 'var(--card)',
        tip: true,
        title: (point: Point) =>
          `${timeOf(point.startedAt)}\n${nameOf(point)}\n` +
          `${percent(point.pass_rate)} pass at ${usd(point.cost_per_success_usd)} a success`,
      }),
    ],
  };
}
