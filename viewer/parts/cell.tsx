import type { ComponentChildren, VNode } from 'preact';
import { score } from '../../lib/format.ts';
import { oneLine } from '../../lib/text.ts';
import type { GridCase, GridCell } from '../../schemas/viewer.ts';
import { amended } from '../data/route.ts';
import { Badge } from './badge.tsx';
import { describeRepeats } from './repeats.ts';
import { Kinds } from './text.tsx';

export function CaseHeading({ item }: { item: GridCase }): VNode {
  return (
    <th scope="row">
      <b>{oneLine(item.id)}</b> <Kinds kinds={item.kinds} />
      <span class="preview muted">{oneLine(item.preview)}</span>
    </th>
  );
}

interface CellProps {
  item: GridCase | undefined;
  candidate: number;
  /** Where the case belongs to a run other than the page's. */
  runId?: string;
}

/** Of several repeats, it shows the first that did not pass. */
export function Cell({ item, candidate, runId }: CellProps): VNode {
  const repeats = item?.cells.filter((cell) => cell.candidate === candidate) ?? [];
  const shown: GridCell | undefined = repeats.find(({ status }) => status !== 'pass') ?? repeats[0];
  if (!item || !shown) return <td />;
  return (
    <td>
      <a
        class={`cell is-${shown.status}`}
        href={amended({ case: item.id, in: runId, of: candidate, repeat: shown.repeat })}
      >
        <span class="row spread">
          <Badge status={shown.status} />
          <small>{repeats.length > 1 ? describeRepeats(repeats) : shown.score !== null && score(shown.score)}</small>
        </span>
        <span class="preview">{breakable(oneLine(shown.preview ?? ''))}</span>
        {shown.reason && <span class="preview reason">{oneLine(shown.reason)}</span>}
      </a>
    </td>
  );
}

/** Lets compact JSON wrap between its fields, and not inside a word. */
function breakable(text: string): ComponentChildren {
  return text.split(/(?<=,)(?=")/).flatMap((piece, at) => [piece, <wbr key={at} />]);
}
