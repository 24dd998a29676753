import type { VNode } from 'preact';
import type { Candidate } from '../../schemas/plan.ts';

const COLOURS = 6;

function modelsOf(candidates: Candidate[]): string[] {
  return [...new Set(candidates.map(({ model }) => model))];
}

/** A model keeps its colour in every view of a run. */
export function colourOf(model: string, candidates: Candidate[]): string {
  return `var(--series-${modelsOf(candidates).indexOf(model) % COLOURS})`;
}

/** Candidates are numbered as in the terminal's report. */
export function CandidateName({ at, among, figure }: { at: number; among: Candidate[]; figure?: string }): VNode {
  const { prompt = '', model = '' } = among[at] ?? {};
  return (
    <span class="candidate">
      <span class="number" style={{ background: colourOf(model, among) }}>
        {at + 1}
      </span>
      <span>
        <span class="name">
          <b title={prompt}>{prompt}</b> {figure}
        </span>{' '}
        <small title={model}>{model}</small>
      </span>
    </span>
  );
}

export function ModelLegend({ candidates }: { candidates: Candidate[] }): VNode {
  return (
    <ul class="legend">
      {modelsOf(candidates).map((model) => (
        <li key={model}>
          <i style={{ background: colourOf(model, candidates) }} />
          {model}
        </li>
      ))}
    </ul>
  );
}
