import type { VNode } from 'preact';
import { isSameCandidate } from '../../lib/run/results.ts';
import { count, grouped } from '../../lib/text.ts';
import { CASES_PER_PAGE } from '../../lib/viewer/limits.ts';
import type { Comparison } from '../../schemas/comparison.ts';
import type { Candidate } from '../../schemas/plan.ts';
import { amended, type Route } from '../data/route.ts';
import { useAnswer } from '../data/use-answer.ts';
import { CandidateName } from '../parts/candidate.tsx';
import { Table } from '../parts/card.tsx';
import { CaseHeading, Cell } from '../parts/cell.tsx';
import { Pager, pageOf } from '../parts/pager.tsx';
import { Loaded } from '../parts/states.tsx';
import { CasePanel } from './case-panel.tsx';

interface ChangesProps {
  comparison: Comparison;
  /** Of each side's run. */
  candidates: Record<'a' | 'b', Candidate[]>;
  params: Route['params'];
}

const SIDES = ['a', 'b'] as const;

/** The broken or the fixed cases, with A's output beside B's. */
export function Changes({ comparison, candidates, params }: ChangesProps): VNode {
  const { a, b, fixed, broken } = comparison;
  const show = (params.show ?? (broken.length > 0 ? 'broken' : 'fixed')) === 'broken' ? 'broken' : 'fixed';
  const page = pageOf(params.page);
  const ids = comparison[show].slice((page - 1) * CASES_PER_PAGE, page * CASES_PER_PAGE);
  const before = useAnswer('grid', { run: a.run_id, ids });
  const after = useAnswer('grid', { run: b.run_id, ids });
  const placeOf = (side: 'a' | 'b'): number =>
    candidates[side].findIndex((one) => isSameCandidate(one, comparison[side]));
  const otherRun = a.run_id === b.run_id ? undefined : a.run_id;
  if (fixed.length + broken.length === 0) return <p class="muted">No case was fixed or broken.</p>;

  return (
    <>
      <div class="row spread">
        <nav class="switch" aria-label="Changed cases">
          {(['broken', 'fixed'] as const).map((list) => (
            <a key={list} href={amended({ show: list, page: undefined })} aria-current={list === show}>
              {grouped(comparison[list].length)} {list}
            </a>
          ))}
        </nav>
        <Pager page={page} pages={Math.ceil(comparison[show].length / CASES_PER_PAGE)} />
      </div>
      <Loaded asked={before.error ? before : { ...after, isStale: before.isStale || after.isStale }}>
        {({ cases }) => (
          <>
            <Table label={`Cases ${show}`} kind="grid changes">
              <thead>
                <tr>
                  <th>Case</th>
                  {SIDES.map((side) => (
                    <th key={side}>
                      <span class="row">
                        {side.toUpperCase()} <CandidateName at={placeOf(side)} among={candidates[side]} />
                        {otherRun && comparison[side].run_id}
                      </span>
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody style={{ '--columns': 3 }}>
                {cases.map((item) => (
                  <tr key={item.id}>
                    <CaseHeading item={item} />
                    <Cell
                      item={before.data?.cases.find(({ id }) => id === item.id)}
                      candidate={placeOf('a')}
                      runId={otherRun}
                    />
                    <Cell item={item} candidate={placeOf('b')} />
                  </tr>
                ))}
              </tbody>
            </Table>
            {!after.isStale && cases.length < ids.length && (
              <p class="muted">
                This file's sample leaves out {count(ids.length - cases.length, 'case')} of this page.
              </p>
            )}
          </>
        )}
      </Loaded>
      <CasePanel runId={b.run_id} params={params} order={after.data?.cases.map(({ id }) => id) ?? []} />
    </>
  );
}
