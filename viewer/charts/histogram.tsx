import { axisX, rectY, ruleY, text } from '@observablehq/plot';
import type { VNode } from 'preact';
import { sumBy } from '../../lib/sum.ts';
import { count } from '../../lib/text.ts';
import type { Candidate } from '../../schemas/plan.ts';
import type { Distribution } from '../../schemas/viewer.ts';
import { colourOf } from '../parts/candidate.tsx';
import { Chart } from './chart.tsx';

type Bin = Distribution['bins'][number];

interface HistogramProps {
  distribution: Distribution;
  prompt: string;
  candidates: Candidate[];
}

/** One prompt's scores, stacked by model, on the same scale as the other prompts'. */
export function Histogram({ distribution, prompt, candidates }: HistogramProps): VNode {
  const { bins, step, scale } = distribution;
  const [low, high] = scale;
  const everyStep = Array.from({ length: Math.round((high - low) / step) + 1 }, (_, at) => low + at * step);
  const heightOf = (bin: Bin): number =>
    sumBy(bins, ({ prompt, score, results }) => (prompt === bin.prompt && score === bin.score ? results : 0));
  const own = bins.filter((bin) => bin.prompt === prompt);
  const tops = own.filter((bin, at) => own.findIndex(({ score }) => score === bin.score) === at);
  const tidy = (score: number): string => String(Number(score.toPrecision(3)));

  return (
    <Chart
      label={tops.map((bin) => `${count(heightOf(bin), 'result')} at ${tidy(bin.score)}`).join(', ') || 'No scores'}
      data={distribution}
      options={(width) => ({
        height: 84,
        margin: 0,
        marginTop: 14,
        marginBottom: 20,
        x: { domain: [low - step / 2, high + step / 2], inset: 4 },
        y: { domain: [0, Math.max(...bins.map(heightOf))], axis: null },
        color: { type: 'identity' },
        marks: [
          axisX({
            ticks: step === 1 ? everyStep : [low, (low + high) / 2, high],
            tickFormat: tidy,
            tickSize: 0,
            tickPadding: 6,
            label: null,
          }),
          rectY(own, {
            x1: ({ score }) => score - step * 0.42,
            x2: ({ score }) => score + step * 0.42,
            y: 'results',
            fill: ({ model }) => colourOf(model, candidates),
            stroke: 'var(--card)',
            strokeWidth: 0.5,
            title: ({ model, score, results }) => `${model}: ${count(results, 'result')} at ${tidy(score)}`,
          }),
          ruleY([0], { stroke: 'var(--line-strong)' }),
          text(tops, {
            x: 'score',
            y: heightOf,
            text: (bin) => heightOf(bin).toLocaleString('en-US', { notation: 'compact' }),
            dy: -7,
            fontSize: width < 200 ? 9 : 10,
          }),
        ],
      })}
    />
  );
}
