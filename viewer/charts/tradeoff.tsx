import { axisX, axisY, dot, gridY, pointer, rect, ruleX, ruleY, text, tip } from '@observablehq/plot';
import type { VNode } from 'preact';
import { nameOf, percent, percentRange, usd } from '../../lib/format.ts';
import { isSameCandidate } from '../../lib/run/results.ts';
import type { Summary } from '../../schemas/summary.ts';
import { colourOf } from '../parts/candidate.tsx';
import { Chart, GRID_LINES } from './chart.tsx';
import { percentTick, rateDomain, usdTick } from './ticks.ts';

/** Pass rate against cost per success. Where no candidate has a cost, they stand side by side instead. */
export function Tradeoff({ summary }: { summary: Summary }): VNode {
  const { candidates, selected, min_pass_rate: bar } = summary;
  const rated = candidates
    .map((candidate, at) => ({ ...candidate, number: at + 1, colour: colourOf(candidate.model, candidates) }))
    .filter(({ pass_rate }) => pass_rate !== null);
  if (rated.length === 0) return <p class="muted">There is no pass rate to draw yet.</p>;

  const priced = rated.filter(({ cost_per_success_usd }) => cost_per_success_usd !== null);
  const hasCosts = priced.length > 0;
  const points = hasCosts ? priced : rated;
  const costs = priced.flatMap(({ cost_per_success_usd: cost, ...ends }) =>
    [ends.cost_per_success_low_usd ?? cost, ends.cost_per_success_high_usd ?? cost].map(Number),
  );
  const [least, most] = [Math.min(...costs), Math.max(...costs)];
  const isLog = hasCosts && least > 0 && most / least > 10;
  const place = { x: hasCosts ? 'cost_per_success_usd' : 'number', y: 'pass_rate' };
  const winner = points.filter((point) => selected && isSameCandidate(point, selected));
  const bars = bar === null ? [] : [bar];
  const leftOut = candidates.filter((_, at) => !points.some(({ number }) => number === at + 1));
  const excuses = Map.groupBy(leftOut, ({ standing, passed }) =>
    standing === 'stopped' ? 'stopped early' : passed === 0 ? 'with no pass' : 'with no price',
  );
  const whisker = { stroke: 'colour', strokeWidth: 1.5, strokeOpacity: 0.55 };
  const costScale = isLog
    ? { type: 'log' as const, domain: [least / 1.15, most * 1.15] }
    : { domain: [0, most * 1.08 || 0.001] };

  return (
    <>
      <Chart
        label={`Pass rate against cost per success. ${summary.decision}`}
        data={summary}
        options={(width) => ({
          height: 310,
          marginTop: 28,
          marginLeft: 44,
          marginBottom: 42,
          marginRight: 24,
          x: hasCosts ? costScale : { domain: [0.5, candidates.length + 0.5], axis: null },
          y: { domain: rateDomain([bar, ...points.map(({ ci_low }) => ci_low)]), insetBottom: 8 },
          color: { type: 'identity' },
          marks: [
            rect(bars, { y1: bars, y2: 1, fill: 'var(--good-wash)', fillOpacity: 0.6 }),
            gridY({ ...GRID_LINES, ticks: 5 }),
            axisY({ ticks: 5, tickSize: 0, tickFormat: percentTick, label: null }),
            hasCosts
              ? axisX({
                  ticks: isLog ? roundAmounts(least / 1.15, most * 1.15, width / 70) : width / 120,
                  text: usdTick,
                  label: `Cost per success${isLog ? ' (log scale)' : ''}`,
                  labelAnchor: 'center',
                  labelArrow: false,
                })
              : null,
            ruleY(bars, { stroke: 'var(--good)', strokeDasharray: '5 4' }),
            text(bars, {
              y: bars,
              text: (rate) => `${percent(rate)} bar`,
              frameAnchor: 'right',
              dy: 10,
              fill: 'var(--good)',
              fontWeight: 600,
            }),
            ruleX(points, { x: place.x, y1: 'ci_low', y2: 'ci_high', ...whisker }),
            ruleY(priced, { y: place.y, x1: 'cost_per_success_low_usd', x2: 'cost_per_success_high_usd', ...whisker }),
            dot(winner, { ...place, r: 14, stroke: 'var(--good)', strokeWidth: 2, fill: 'var(--card)' }),
            dot(points, { ...place, r: 11, fill: 'colour', stroke: 'var(--card)' }),
            text(points, { ...place, text: 'number', fill: 'var(--card)', fontWeight: 700 }),
            text(winner, {
              ...place,
              text: () => 'winner',
              dy: -23,
              stroke: 'var(--card)',
              fill: 'var(--good)',
              fontWeight: 600,
            }),
            tip(
              points,
              pointer({
                ...place,
                title: (point) =>
                  `${nameOf(point)}\n${percent(point.pass_rate)} pass (${percentRange(point.ci_low, point.ci_high)})\n` +
                  `${usd(point.cost_per_success_usd)} a success`,
              }),
            ),
          ],
        })}
      />
      {!hasCosts && <p class="muted">No candidate has a cost per success, so only pass rates are drawn.</p>}
      {[...excuses].map(([excuse, excused]) => (
        <p key={excuse} class="muted">
          Not drawn, {excuse}: {excused.map(nameOf).join(', ')}.
        </p>
      ))}
    </>
  );
}

/** Ticks for a log scale: 1, 2 and 5 times each power of ten, or fewer where those would crowd. */
function roundAmounts(least: number, most: number, room: number): number[] {
  const amounts: number[] = [];
  const multiples = [
    [1, 2, 5],
    [1, 3],
  ].find(({ length }) => length * Math.log10(most / least) <= room) ?? [1];
  for (let power = Math.floor(Math.log10(least)); 10 ** power <= most; power += 1)
    amounts.push(...multiples.map((multiple) => multiple * 10 ** power));
  return amounts.filter((amount) => amount >= least && amount <= most);
}
