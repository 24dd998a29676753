import type { VNode } from 'preact';
import { Histogram } from '../charts/histogram.tsx';
import { amended } from '../data/route.ts';
import { useAnswer } from '../data/use-answer.ts';
import { ModelLegend } from '../parts/candidate.tsx';
import { Card, Table } from '../parts/card.tsx';
import { Loaded } from '../parts/states.tsx';
import type { TabProps } from './tab.ts';

/** Each row is a chart for every prompt, and a run may have hundreds of graders. */
const FIRST_ROWS = 12;

export function Scores({ runId, overview, params, isLive }: TabProps): VNode {
  const { candidates } = overview.summary;
  const prompts = [...new Set(candidates.map(({ prompt }) => prompt))];
  return (
    <Card
      title="Scores"
      note="How many results got each score, by prompt. Graders and criteria keep their own scales."
      aside={<ModelLegend candidates={candidates} />}
    >
      <Loaded asked={useAnswer('scores', { run: runId }, isLive)}>
        {(distributions) =>
          distributions.length === 0 ? (
            <p class="muted">No result has a score.</p>
          ) : (
            <Table label="Score distributions" kind="histograms">
              <thead>
                <tr>
                  <td />
                  {prompts.map((prompt) => (
                    <th key={prompt}>{prompt}</th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {distributions.slice(0, params.scores ? undefined : FIRST_ROWS).map((distribution) => (
                  <tr key={distribution.grader}>
                    <th scope="row">{distribution.grader ?? 'Whole result'}</th>
                    {prompts.map((prompt) => (
                      <td key={prompt}>
                        <Histogram distribution={distribution} prompt={prompt} candidates={candidates} />
                      </td>
                    ))}
                  </tr>
                ))}
                {!params.scores && distributions.length > FIRST_ROWS && (
                  <tr>
                    <td colSpan={prompts.length + 1}>
                      <a href={amended({ scores: 'all' })}>Show {distributions.length - FIRST_ROWS} more</a>
                    </td>
                  </tr>
                )}
              </tbody>
            </Table>
          )
        }
      </Loaded>
    </Card>
  );
}
