import type { CandidateSummary, Summary } from '../../schemas/summary.ts';
import type { ResultRow } from '../../schemas/tables.ts';
import { nameOf } from '../format.ts';
import { isSameCandidate } from '../run/results.ts';
import { sumBy } from '../sum.ts';
import { oneLine, plainText, shorten } from '../text.ts';
import { eachResult } from './each-result.ts';
import { SIMULATED } from './notes.ts';
import type { ReportSource } from './report.ts';

const MOST_OUTPUT = 10_000;

type Result = Pick<
  ResultRow,
  'case_id' | 'prompt' | 'model' | 'repeat' | 'status' | 'reason' | 'output' | 'latency_ms'
>;

/** A suite for each candidate and a test for each result. */
export function junitReport(source: ReportSource): AsyncIterable<string> {
  const columns = 'case_id, prompt, model, repeat, status, reason, output, latency_ms';
  return eachResult<Result>(source, columns, ({ chunks }) => suites(source.summary, chunks));
}

async function* suites(summary: Summary, chunks: AsyncIterable<Result[]>): AsyncGenerator<string> {
  const name = `${summary.pipeline}${summary.simulated ? ' (simulated)' : ''}`;
  const isUnfinished = summary.candidates.some(({ pending }) => pending > 0);
  const counts = countsOf(summary.candidates);
  if (isUnfinished) Object.assign(counts, { tests: counts.tests + 1, errors: counts.errors + 1 });
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites${attributes({ name, ...counts })}>\n`;

  let open: CandidateSummary | undefined;
  for await (const chunk of chunks) {
    let text = '';
    for (const result of chunk) {
      if (!open || !isSameCandidate(open, result)) {
        if (open) text += '  </testsuite>\n';
        open = summary.candidates.find((candidate) => isSameCandidate(candidate, result));
        text += `  <testsuite${attributes({ name: `${name}: ${nameOf(result)}`, ...countsOf(open ? [open] : []) })}>\n`;
        text += properties(summary);
      }
      text += testCase(result, `${name}: ${nameOf(result)}`);
    }
    yield text;
  }
  if (open) yield '  </testsuite>\n';
  // Results that never came must not leave the report green.
  if (isUnfinished) {
    const error = `<error${attributes({ message: summary.stop?.message ?? 'The run is unfinished.' })}/>`;
    yield `  <testsuite${attributes({ name, tests: 1, failures: 0, errors: 1, skipped: 0 })}>\n`;
    yield `    <testcase${attributes({ classname: name, name: 'the run is complete' })}>${error}</testcase>\n  </testsuite>\n`;
  }
  yield '</testsuites>\n';
}

function countsOf(candidates: CandidateSummary[]): Record<'tests' | 'failures' | 'errors' | 'skipped', number> {
  const total = (of: (candidate: CandidateSummary) => number): number => sumBy(candidates, of);
  return {
    tests: total(({ passed, failed, errors, ungraded, skipped }) => passed + failed + errors + ungraded + skipped),
    failures: total(({ failed }) => failed),
    errors: total(({ errors }) => errors),
    skipped: total(({ ungraded, skipped }) => ungraded + skipped),
  };
}

function properties({ run_id, gate, decision, simulated }: Summary): string {
  const all = Object.entries({ run_id, gate, decision, ...(simulated && { simulated: SIMULATED }) });
  return `    <properties>${all.map(([name, value]) => `<property${attributes({ name, value })}/>`).join('')}</properties>\n`;
}

function testCase({ case_id, repeat, status, reason, output, latency_ms }: Result, classname: string): string {
  const name = repeat > 0 ? `${case_id} (repeat ${repeat + 1})` : case_id;
  const opening = `    <testcase${attributes({ classname, name, time: ((latency_ms ?? 0) / 1000).toFixed(3) })}`;
  if (status === 'pass') return `${opening}/>\n`;
  if (status !== 'fail' && status !== 'error')
    return `${opening}><skipped${attributes({ message: status })}/></testcase>\n`;
  const tag = status === 'fail' ? 'failure' : 'error';
  const detail = [reason, output !== null && `Output:\n${shorten(output, MOST_OUTPUT)}`].filter(Boolean).join('\n\n');
  return `${opening}><${tag}${attributes({ message: shorten(reason ?? '', 300) })}>${xml(detail)}</${tag}></testcase>\n`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${xml(oneLine(String(value)))}"`)
    .join('');
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** XML cannot hold a control character or a noncharacter at all, even escaped. */
function xml(text: string): string {
  return plainText(text).replace(/[&<>"\ufffe\uffff]/g, (character) => ENTITIES[character] ?? '\ufffd');
}
