import type { TargetedKeyboardEvent, VNode } from 'preact';
import { oneLine, percent, score } from '../../lib/reports/format.ts';
import { count } from '../../lib/text.ts';
import { CASES_PER_PAGE } from '../../lib/viewer/limits.ts';
import type { CandidateSummary } from '../../schemas/summary.ts';
import type { GridCase, GridCell, GridFilter } from '../../schemas/viewer.ts';
import { amended, link } from '../data/route.ts';
import { useAnswer } from '../data/use-answer.ts';
import { Badge } from '../parts/badge.tsx';
import { CandidateName } from '../parts/candidate.tsx';
import { Table } from '../parts/card.tsx';
import { Pager, pageOf } from '../parts/pager.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Kinds } from '../parts/text.tsx';
import { GridFilters } from './grid-filters.tsx';
import type { TabProps } from './tab.ts';

const ARROWS: Record<string, [down: number, right: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function Grid({ runId, overview, params, isLive }: TabProps): VNode {
  const { status, grader, column, value, text, disagree } = params;
  const candidate = params.candidate === undefined ? undefined : Number(params.candidate);
  const filter = { status, grader, column, value, text, disagree, candidate } as GridFilter;
  const isFiltered = Object.values(filter).some((given) => given !== undefined);
  const page = pageOf(params.page);
  const clear = <a href={link(['runs', runId, 'grid'])}>Clear the filters</a>;

  return (
    <>
      <GridFilters summary={overview.summary} filter={filter} />
      <Loaded asked={useAnswer('grid', { run: runId, ...filter, page }, isLive)}>
        {({ total, cases }) => {
          if (total === 0 && isFiltered) return <Empty title="No case matches">{clear} to see them all.</Empty>;
          if (total === 0) return <Empty title="No results yet">They appear here as the run grades them.</Empty>;
          return (
            <>
              <div class="row spread">
                <p class="muted" role="status">
                  {count(total, 'case')} {isFiltered && <>· {clear}</>}
                </p>
                <Pager page={page} pages={Math.ceil(total / CASES_PER_PAGE)} />
              </div>
              <Cases cases={cases} candidates={overview.summary.candidates} />
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function Cases({ cases, candidates }: { cases: GridCase[]; candidates: CandidateSummary[] }): VNode {
  return (
    <Table label="Cases by candidates" kind="grid">
      <thead>
        <tr>
          <th>Case</th>
          {candidates.map(({ pass_rate }, at) => (
            <th key={at}>
              <span class="row spread">
                <CandidateName at={at} among={candidates} />
                {percent(pass_rate)}
              </span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody onKeyDown={moveFocus} style={{ '--columns': candidates.length + 1 }}>
        {cases.map((item) => (
          <tr key={item.id}>
            <th scope="row">
              <b>{oneLine(item.id)}</b> <Kinds kinds={item.kinds} />
              <span class="preview muted">{oneLine(item.preview)}</span>
            </th>
            {candidates.map((_, at) => {
              const own = item.cells.filter(({ candidate }) => candidate === at);
              return <td key={at}>{own.length > 0 && <Cell caseId={item.id} repeats={own} />}</td>;
            })}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

/** Of several repeats, it shows the first that did not pass. */
export function Cell({ caseId, repeats }: { caseId: string; repeats: GridCell[] }): VNode {
  const shown = repeats.find(({ status }) => status !== 'pass') ?? (repeats[0] as GridCell);
  const passed = repeats.filter(({ status }) => status === 'pass').length;
  const href = amended({ case: caseId, of: shown.candidate, repeat: shown.repeat || undefined, whole: undefined });
  return (
    <a class={`cell is-${shown.status}`} href={href}>
      <span class="row spread">
        <Badge status={shown.status} />
        <small>
          {repeats.length > 1 ? `${passed} of ${repeats.length} pass` : shown.score !== null && score(shown.score)}
        </small>
      </span>
      <span class="preview">{oneLine(shown.preview ?? '')}</span>
      {shown.reason && <span class="preview reason">{oneLine(shown.reason)}</span>}
    </a>
  );
}

function moveFocus(event: TargetedKeyboardEvent<HTMLTableSectionElement>): void {
  const [down, right] = ARROWS[event.key] ?? [];
  const from = (event.target as HTMLElement).closest('td');
  if (down === undefined || right === undefined || !from || event.altKey || event.metaKey) return;
  const row = event.currentTarget.rows[(from.parentElement as HTMLTableRowElement).sectionRowIndex + down];
  row?.cells[from.cellIndex + right]?.querySelector('a')?.focus();
  event.preventDefault();
}
