import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { oneLine } from '../../lib/reports/format.ts';
import type { CandidateSummary } from '../../schemas/summary.ts';
import type { CaseDetail, ResultDetail } from '../../schemas/viewer.ts';
import { amend, amended } from '../data/route.ts';
import { useAnswer } from '../data/use-answer.ts';
import { Badge, Simulated } from '../parts/badge.tsx';
import { CandidateName } from '../parts/candidate.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Kinds } from '../parts/text.tsx';
import { Result } from './result.tsx';
import type { TabProps } from './tab.ts';

/** One case, over whichever view opened it. */
export function CasePanel({ runId, overview, params }: TabProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const caseId = params.case ?? '';
  const asked = useAnswer('case', { run: runId, case: caseId, whole: params.whole ? 'yes' : undefined });
  const { candidates, simulated } = overview.summary;

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes a modal dialog by itself
    <dialog
      ref={dialog}
      class="panel"
      aria-label={`Case ${caseId}`}
      onClose={() => amend({ case: undefined, of: undefined, repeat: undefined, whole: undefined })}
      onClick={(event) => event.target === dialog.current && dialog.current?.close()}
    >
      <header class="row">
        <h2>{oneLine(caseId)}</h2>
        {asked.data && <Kinds kinds={asked.data.kinds} />}
        <Simulated when={simulated} />
        <span class="muted">{asked.data?.origin}</span>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </header>
      <Loaded asked={asked}>
        {(item) => {
          const isNamed = ({ candidate, repeat }: ResultDetail): boolean =>
            candidate === Number(params.of) && repeat === Number(params.repeat ?? 0);
          const result = item.results.find(isNamed) ?? item.results[0];
          if (!result) return <Empty title="No results yet">The run has not graded this case.</Empty>;
          return (
            <>
              <Siblings item={item} shown={result} candidates={candidates} />
              <Result
                runId={runId}
                item={item}
                result={result}
                candidate={candidates[result.candidate] as CandidateSummary}
              />
            </>
          );
        }}
      </Loaded>
    </dialog>
  );
}

function Siblings(props: { item: CaseDetail; shown: ResultDetail; candidates: CandidateSummary[] }): VNode {
  const { item, shown, candidates } = props;
  const hasRepeats = item.results.some(({ repeat }) => repeat > 0);
  return (
    <nav class="siblings" aria-label="Results of this case">
      {item.results.map((result) => (
        <a
          key={`${result.candidate} ${result.repeat}`}
          href={amended({ of: result.candidate, repeat: result.repeat || undefined })}
          aria-current={result === shown}
        >
          <CandidateName at={result.candidate} among={candidates} />
          {hasRepeats && <small>repeat {result.repeat + 1}</small>}
          <Badge status={result.status} />
        </a>
      ))}
    </nav>
  );
}
