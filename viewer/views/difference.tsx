import type { VNode } from 'preact';
import { nameOf, percent, pointsRange, pValue, score, UNKNOWN, usd } from '../../lib/format.ts';
import { grouped, plainText } from '../../lib/text.ts';
import type { Comparison } from '../../schemas/comparison.ts';
import { Badge } from '../parts/badge.tsx';
import { Card, Facts, Table } from '../parts/card.tsx';

const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed' };

export function Difference({ comparison }: { comparison: Comparison }): VNode {
  const { a, b, verdict, conclusion, shared, graders, prompt_diff: diff, ci_low: low, ci_high: high } = comparison;
  const apart = (['new', 'gone', 'unresolved'] as const).filter((list) => comparison[list].length > 0);
  const names = { new: 'Only in B', gone: 'Only in A', unresolved: 'In error or unfinished' };
  return (
    <>
      <section class={`card verdict is-${verdict}`} aria-label="The conclusion">
        <p class="row muted">
          <Badge status={verdict} /> A: {nameOf(a)} → B: {nameOf(b)}
        </p>
        <p class="conclusion">{conclusion}</p>
        <Facts
          facts={[
            ['Pass rate', `${percent(a.pass_rate)} → ${percent(b.pass_rate)}`],
            ['95% interval of the change', low === null || high === null ? UNKNOWN : pointsRange(low, high)],
            [
              'Cost per success',
              `${usd(a.cost_per_success_usd)} → ${usd(b.cost_per_success_usd)}`,
              a.tier === b.tier ? undefined : `${a.tier} → ${b.tier} prices`,
            ],
            ['Cases in both', grouped(shared)],
            ...apart.map((list): [string, string] => [names[list], grouped(comparison[list].length)]),
          ]}
        />
      </section>
      <div class="pair">
        {graders.length > 0 && <Graders graders={graders} />}
        {diff !== null && (
          <Card title="The prompt, from A to B">
            <pre class="diff">
              {plainText(diff)
                .split('\n')
                .map((line, at) => (
                  <span key={at} class={LINE_KINDS[line.charAt(0)]}>{`${line}\n`}</span>
                ))}
            </pre>
          </Card>
        )}
      </div>
    </>
  );
}

function Graders({ graders }: Pick<Comparison, 'graders'>): VNode {
  return (
    <Card title="By grader">
      <Table label="Changes by grader">
        <thead>
          <tr>
            <th>Grader</th>
            {['A', 'B', 'Cases up', 'Cases down', 'Evidence'].map((heading) => (
              <th key={heading} class="figure">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {graders.map(({ grader, measure, a, b, fixed, broken, p_adjusted: p }) => {
            const format = measure === 'score' ? score : percent;
            return (
              <tr key={grader}>
                <th scope="row">{grader}</th>
                <td class="figure">{format(a)}</td>
                <td class="figure">{format(b)}</td>
                <td class="figure">{fixed}</td>
                <td class="figure">{broken}</td>
                <td class="figure">{pValue(p)}</td>
              </tr>
            );
          })}
        </tbody>
      </Table>
    </Card>
  );
}
