import type { VNode } from 'preact';
import { percent, score, UNKNOWN } from '../../lib/format.ts';
import type { CandidateSummary, Summary } from '../../schemas/summary.ts';
import { link, type Params } from '../data/route.ts';
import { CandidateName } from '../parts/candidate.tsx';
import { Card, Table } from '../parts/card.tsx';
import { describeKind } from '../parts/text.tsx';

interface Part {
  name: string;
  rate: number | null;
  note: string;
  /** What picks out its results in the grid. */
  filter: Params;
}

/** Each candidate's pass rate for each grader and each kind of case. */
export function Breakdown({ summary: { run_id, candidates } }: { summary: Summary }): VNode | null {
  const parts = candidates.map((candidate) => new Map(partsOf(candidate).map((part) => [part.name, part])));
  const names = [...new Set(parts.flatMap((own) => [...own.keys()]))];
  if (names.length === 0) return null;
  return (
    <Card title="By grader and kind of case" note="Pass rates. A click opens the cases that failed.">
      <Table label="Pass rates by grader and kind of case" kind="breakdown">
        <thead>
          <tr>
            <td />
            {candidates.map((_, at) => (
              <th key={at}>
                <CandidateName at={at} among={candidates} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {names.map((name) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {parts.map((own, candidate) => {
                const part = own.get(name);
                if (!part || part.rate === null) return <td key={candidate}>{part?.note ?? UNKNOWN}</td>;
                const href = link(['runs', run_id, 'grid'], { ...part.filter, candidate, status: 'fail' });
                return (
                  <td key={candidate}>
                    <a class="rate" href={part.rate < 1 ? href : undefined} style={{ '--share': part.rate }}>
                      {percent(part.rate)} <small>{part.note}</small>
                    </a>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}

function partsOf({ graders, groups }: CandidateSummary): Part[] {
  return [
    ...graders.map(({ grader, pass_rate, mean_score, scale, passed, failed }) => ({
      name: grader,
      rate: pass_rate,
      note: pass_rate === null || (scale && scale[1] !== 1) ? `mean ${score(mean_score)}` : tally(passed, failed),
      filter: { grader },
    })),
    ...groups.map(({ column, value, pass_rate, passed, failed }) => ({
      name: describeKind({ [column]: value }),
      rate: pass_rate,
      note: tally(passed, failed),
      filter: { kind: JSON.stringify({ [column]: value }) },
    })),
  ];
}

function tally(passed: number, failed: number): string {
  return `${passed}/${passed + failed}`;
}
