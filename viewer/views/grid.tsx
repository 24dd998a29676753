import type { TargetedKeyboardEvent, VNode } from 'preact';
import { percent } from '../../lib/format.ts';
import { count } from '../../lib/text.ts';
import { CASES_PER_PAGE } from '../../lib/viewer/limits.ts';
import type { CandidateSummary } from '../../schemas/summary.ts';
import type { GridCase } from '../../schemas/viewer.ts';
import { link } from '../data/route.ts';
import { useAnswer } from '../data/use-answer.ts';
import { CandidateName } from '../parts/candidate.tsx';
import { Table } from '../parts/card.tsx';
import { CaseHeading, Cell } from '../parts/cell.tsx';
import { Pager, pageOf } from '../parts/pager.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { CasePanel } from './case-panel.tsx';
import { filterIn, GridFilters } from './grid-filters.tsx';
import type { TabProps } from './tab.ts';

const ARROWS: Record<string, [down: number, right: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function Grid({ runId, overview, params, isLive }: TabProps): VNode {
  const filter = filterIn(params);
  const isFiltered = Object.values(filter).some((given) => given !== undefined);
  const page = pageOf(params.page);
  const asked = useAnswer('grid', { run: runId, ...filter, page }, isLive);
  const clear = <a href={link(['runs', runId, 'grid'])}>Clear the filters</a>;

  return (
    <>
      <GridFilters summary={overview.summary} filter={filter} />
      <Loaded asked={asked}>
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
              <Cases key={cases[0]?.id} cases={cases} candidates={overview.summary.candidates} />
            </>
          );
        }}
      </Loaded>
      <CasePanel runId={runId} params={params} order={asked.data?.cases.map(({ id }) => id) ?? []} />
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
              <CandidateName at={at} among={candidates} figure={percent(pass_rate)} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody onKeyDown={moveFocus} style={{ '--columns': candidates.length + 1 }}>
        {cases.map((item) => (
          <tr key={item.id}>
            <CaseHeading item={item} />
            {candidates.map((_, at) => (
              <Cell key={at} item={item} candidate={at} />
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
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
