import { areaY, axisX, axisY, dot, gridY, line, pointerX, text, tip } from '@observablehq/plot';
import type { VNode } from 'preact';
import { percent } from '../../lib/format.ts';
import { count } from '../../lib/text.ts';
import type { Night } from '../../schemas/night.ts';
import { Chart, GRID_LINES } from './chart.tsx';
import { percentTick, rateDomain } from './ticks.ts';

export function NightsChart({ nights }: { nights: Night[] }): VNode {
  const points = nights.map((night) => ({
    ...night,
    day: new Date(night.date),
    rate: night.status === 'no_data' ? null : night.pass_rate,
    low: night.baseline?.low,
    mean: night.baseline?.mean,
    high: night.baseline?.high,
  }));
  const having = (status: Night['status']): typeof points => points.filter((night) => night.status === status);
  const place = { x: 'day', y: 'rate' };
  const alerts = having('alert');
  const domain = rateDomain(points.flatMap(({ rate, low, min_pass_rate }) => [rate, low, min_pass_rate]));
  const dayOf = (day: Date): string =>
    day.toLocaleDateString(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

  return (
    <Chart
      label={`Pass rate over ${count(nights.length, 'night')}, with ${count(alerts.length, 'alert')}`}
      data={nights}
      options={(width) => ({
        height: 270,
        marginTop: 14,
        marginLeft: 44,
        marginRight: 12,
        x: { type: 'utc', inset: 20 },
        y: { domain, insetBottom: 20 },
        marks: [
          gridY({ ...GRID_LINES, ticks: 5 }),
          axisY({ ticks: 5, tickSize: 0, tickFormat: percentTick, label: null }),
          axisX({
            ticks: points.filter((_, at) => at % Math.ceil((points.length * 80) / width) === 0).map(({ day }) => day),
            tickFormat: dayOf,
            label: null,
          }),
          areaY(points, { x: 'day', y1: 'low', y2: 'high', fill: 'var(--accent)', fillOpacity: 0.13 }),
          line(points, { x: 'day', y: 'mean', stroke: 'var(--accent)', strokeOpacity: 0.5, strokeDasharray: '2 4' }),
          line(points, {
            x: 'day',
            y: 'min_pass_rate',
            stroke: 'var(--bad)',
            strokeDasharray: '5 4',
            strokeWidth: 1,
            curve: 'step',
          }),
          line(points, { ...place, stroke: 'var(--accent)', strokeWidth: 2 }),
          dot(having('warming_up'), { ...place, r: 3.5, fill: 'var(--card)', stroke: 'var(--accent)' }),
          dot(having('ok'), { ...place, r: 3.5, fill: 'var(--accent)' }),
          dot(alerts, { ...place, r: 8, fill: 'var(--bad)', stroke: 'var(--card)' }),
          text(alerts, { ...place, text: () => '!', fill: 'var(--card)', fontWeight: 700 }),
          text(having('no_data'), {
            x: 'day',
            frameAnchor: 'bottom',
            dy: -4,
            text: () => '?',
            fill: 'var(--warn)',
            fontWeight: 700,
          }),
          tip(
            points,
            pointerX({
              ...place,
              title: ({ date, rate, sampled }) => `${date}\n${percent(rate)} of ${sampled} sampled`,
            }),
          ),
        ],
      })}
    />
  );
}
