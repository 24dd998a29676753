import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { oneLine } from '../../lib/text.ts';
import type { CandidateSummary } from '../../schemas/summary.ts';
import type { CaseDetail, ResultDetail } from '../../schemas/viewer.ts';
import { amend, amended, numberIn, type Route } from '../data/route.ts';
import { useAnswer } from '../data/use-answer.ts';
import { Badge, Simulated } from '../parts/badge.tsx';
import { CandidateName } from '../parts/candidate.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Kinds } from '../parts/text.tsx';
import { Label } from './label.tsx';
import { Result } from './result.tsx';

interface PanelProps {
  runId: string;
  params: Route['params'];
  /** The ids of the cases behind it, to step through. */
  order: string[];
}

const CLOSED = { case: undefined, in: undefined, of: undefined, repeat: undefined, whole: undefined };

/** The case that the address names, over whichever view opened it. */
export function CasePanel({ runId, params, order }: PanelProps): VNode | null {
  if (params.case === undefined) return null;
  return <Panel runId={params.in ?? runId} caseId={params.case} params={params} order={order} />;
}

function Panel({ runId, caseId, params, order }: PanelProps & { caseId: string }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const asked = useAnswer('case', { run: runId, case: caseId, whole: params.whole ? true : undefined });
  const summary = useAnswer('run', { run: runId }).data?.summary;
  const step = (by: number, text: string): VNode => {
    const next = order.includes(caseId) ? order[order.indexOf(caseId) + by] : undefined;
    const go = (): void => amend({ case: next, repeat: undefined, whole: undefined });
    return (
      <button type="button" aria-disabled={next === undefined} onClick={next === undefined ? undefined : go}>
        {text}
      </button>
    );
  };

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes a modal dialog by itself
    <dialog
      ref={dialog}
      class="panel"
      aria-label={`Case ${caseId}`}
      onClose={() => amend(CLOSED)}
      onClick={(event) => event.target === dialog.current && dialog.current?.close()}
    >
      <header class="row">
        <h2>{oneLine(caseId)}</h2>
        {asked.data && <Kinds kinds={asked.data.kinds} />}
        <Simulated when={summary?.simulated ?? false} />
        <small>{params.in ? `Run ${runId}` : asked.data?.origin}</small>
        <span class="row actions">
          {step(-1, 'Previous')}
          {step(1, 'Next')}
          <button type="button" autofocus onClick={() => dialog.current?.close()}>
            Close
          </button>
        </span>
      </header>
      <Loaded asked={{ ...asked, data: summary && asked.data }}>
        {(item) => {
          const candidates = summary?.candidates ?? [];
          const result = resultIn(item, params);
          if (!result) return <Empty title="No results yet">The run has not graded this case.</Empty>;
          return (
            <>
              <Siblings item={item} shown={result} candidates={candidates} />
              <Result item={item} result={result} prompt={candidates[result.candidate]?.prompt ?? ''}>
                <Label
                  key={`${item.id} ${result.candidate} ${result.repeat}`}
                  of={{ run: runId, case: item.id, candidate: result.candidate, repeat: result.repeat }}
                  given={result.label}
                  onSaved={asked.askAgain}
                />
              </Result>
            </>
          );
        }}
      </Loaded>
    </dialog>
  );
}

/** The result that the address names or, failing that, the first that the grid's filters point to. */
function resultIn({ results }: CaseDetail, params: Route['params']): ResultDetail | undefined {
  const candidate = numberIn(params.of ?? params.candidate);
  const own = results.filter((result) => candidate === undefined || result.candidate === candidate);
  const named = own.find(({ repeat }) => repeat === numberIn(params.repeat));
  return named ?? own.find(({ status }) => status === params.status) ?? own[0] ?? results[0];
}

function Siblings(props: { item: CaseDetail; shown: ResultDetail; candidates: CandidateSummary[] }): VNode {
  const { item, shown, candidates } = props;
  const hasRepeats = item.results.some(({ repeat }) => repeat > 0);
  return (
    <nav class="siblings" aria-label="Results of this case">
      {item.results.map((result) => (
        <a
          key={`${result.candidate} ${result.repeat}`}
          href={amended({ of: result.candidate, repeat: result.repeat })}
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
