import type { VNode } from 'preact';
import { percent } from '../../lib/format.ts';
import { grouped } from '../../lib/text.ts';
import type { FailureCell } from '../../schemas/viewer.ts';
import type { Params } from '../data/route.ts';
import { Table } from '../parts/card.tsx';
import { CAUSES, describeKind } from '../parts/text.tsx';

export function causeOf({ cause, grader }: FailureCell): string {
  return cause === 'grader' ? (grader ?? '') : CAUSES[cause];
}

/** What picks out a group's cases in the grid. */
export function filterOf({ kinds, cause, grader }: FailureCell): Params {
  const kind = Object.keys(kinds).length > 0 ? JSON.stringify(kinds) : undefined;
  return { kind, cause, grader: grader ?? undefined, status: 'fail' };
}

/** A table, so that each cell is a link that a keyboard and a screen reader can reach. */
export function HeatMap({ groups, hrefOf }: { groups: FailureCell[]; hrefOf(group: FailureCell): string }): VNode {
  const kinds = [...new Set(groups.map((group) => describeKind(group.kinds)))];
  const causes = [...new Set(groups.map(causeOf))];
  return (
    <Table label="Failures by kind of case and grader" kind="heat">
      <thead>
        <tr>
          <td />
          {causes.map((cause) => (
            <th key={cause}>{cause}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {kinds.map((kind) => (
          <tr key={kind}>
            <th scope="row">{kind}</th>
            {causes.map((cause) => {
              const group = groups.find((one) => describeKind(one.kinds) === kind && causeOf(one) === cause);
              if (!group) return <td key={cause}>–</td>;
              const share = group.failures / group.out_of;
              return (
                <td key={cause}>
                  <a href={hrefOf(group)} style={{ '--share': share }}>
                    <b>{percent(share)}</b>{' '}
                    <small>
                      {grouped(group.failures)} of {grouped(group.out_of)}
                    </small>
                  </a>
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
