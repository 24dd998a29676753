import type { ComponentChildren, VNode } from 'preact';
import { duration, score, UNKNOWN, usd } from '../../lib/format.ts';
import { grouped, plainText } from '../../lib/text.ts';
import type { CaseDetail, Excerpt, GradeDetail, ResultDetail } from '../../schemas/viewer.ts';
import { Badge } from '../parts/badge.tsx';
import { Facts } from '../parts/card.tsx';
import { Verbatim } from '../parts/text.tsx';

interface ResultProps {
  item: CaseDetail;
  result: ResultDetail;
  prompt: string;
  /** Shown under an output. */
  children: ComponentChildren;
}

export function Result({ item, result, prompt, children }: ResultProps): VNode {
  const request = item.requests[result.candidate];
  const remark = remarkOn(result);
  const tokens = (value: number | null): string => (value === null ? UNKNOWN : grouped(value));
  return (
    <>
      <Facts
        facts={[
          ['Score', score(result.score)],
          ['Cost', usd(result.costUsd), result.cached ? 'reused' : undefined],
          ['Judge cost', usd(result.judgeCostUsd)],
          ['Tokens in', tokens(result.inputTokens)],
          ['Tokens out', tokens(result.outputTokens)],
          ['Latency', duration(result.latencyMs)],
          ['Stop reason', result.stopReason ?? UNKNOWN],
        ]}
      />
      <div class="pair">
        <div class="stack">
          <section aria-label="Output">
            <h3>Output</h3>
            {result.output ? (
              <Verbatim excerpt={result.output} />
            ) : (
              <p class="notice">There is no output. {plainText(result.reason ?? '')}</p>
            )}
            {result.rawOutput && <Folded name="Before the transform" excerpt={result.rawOutput} />}
          </section>
          {result.output && children}
          <section aria-label="Grades">
            <h3>Grades</h3>
            {remark && <p class="muted">{plainText(remark)}</p>}
            <ul class="grades">
              {result.grades.map((grade) => (
                <Grade
                  key={grade.grader}
                  grade={grade}
                  whole={result.grades.find(({ grader }) => grader === grade.parent)}
                />
              ))}
            </ul>
          </section>
        </div>
        <div class="stack">
          {request && (
            <section aria-label="Prompt sent">
              <h3>Prompt sent</h3>
              {[
                ...(request.system ? [{ role: 'system', content: request.system }] : []),
                ...(request.conversation ?? item.conversations[prompt] ?? []),
              ].map(({ role, content }, at) => (
                <Folded key={at} name={role} excerpt={content} isOpen />
              ))}
              <Folded name="settings" excerpt={request.settings} />
            </section>
          )}
          <section aria-label="Variables">
            <h3>Variables</h3>
            {item.vars.map(([name, value]) => (
              <Folded key={name} name={name} excerpt={value} isOpen={!request || value.length < 120} />
            ))}
          </section>
        </div>
      </div>
    </>
  );
}

/** What the grades themselves do not say, such as a failed transform or a score under the case's threshold. */
function remarkOn({ output, reason, grades }: ResultDetail): string | null {
  const isExplained = !output || grades.some(({ grader }) => reason?.startsWith(`${grader}: `));
  if (reason && !isExplained) return reason;
  return grades.length === 0 ? 'None.' : null;
}

function Folded({ name, excerpt, isOpen }: { name: string; excerpt: Excerpt; isOpen?: boolean }): VNode {
  return (
    <details open={isOpen}>
      <summary>{plainText(name)}</summary>
      <Verbatim excerpt={excerpt} />
    </details>
  );
}

/** A judge explains all of its criteria at once, so a part does not repeat what the `whole` has said. */
function Grade({ grade, whole }: { grade: GradeDetail; whole: GradeDetail | undefined }): VNode {
  const { grader, parent, judged, status, scale, reason, expected } = grade;
  return (
    <li class={parent === null ? undefined : 'part'}>
      <div class="row">
        <b>{grader}</b>
        {judged && parent === null && <span class="tag">judge</span>}
        <span class="muted mark">
          {grade.score !== null && Number(grade.score.toFixed(2))}
          {grade.score !== null && scale && scale[1] !== 1 && ` of ${scale[1]}`}
        </span>
        <Badge status={status} />
      </div>
      {!(whole?.reason.text ?? '').includes(reason.text) && <Verbatim excerpt={reason} kind="prose" />}
      {expected && (
        <Folded
          name="expected"
          excerpt={expected}
          isOpen={status === 'fail' && !reason.text.includes(expected.text) && !judged}
        />
      )}
    </li>
  );
}
