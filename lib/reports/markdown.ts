import type { Comparison, Comparisons } from '../../schemas/comparison.ts';
import type { Candidate } from '../../schemas/plan.ts';
import type { Summary } from '../../schemas/summary.ts';
import { compare } from '../analysis/compare.ts';
import { nameOf, percent, percentRange, pointsRange, UNKNOWN, usd } from '../format.ts';
import { isSameCandidate } from '../run/results.ts';
import { withViews } from '../store/views.ts';
import { count } from '../text.ts';
import { code, codeBlock, prose, tableRow } from './markdown-text.ts';
import { caveatsOf, describeBill, SIMULATED } from './notes.ts';
import type { ReportSource } from './report.ts';

/** GitHub takes 65,536 characters in a comment. These three and the fixed sentences stay under that, even counted in bytes. */
const BYTES = { candidates: 14_000, cases: 28_000, changes: 12_000 };
const MOST_CASES = 50;
const MOST_NAMES = 20;

interface BrokenCase extends Candidate {
  case_id: string;
  description: string | null;
  status: string;
  reason: string | null;
  output: string | null;
  total: number;
}

/** The report for a pull request: the verdict, the table, the broken cases, what changed, the cost. */
export async function markdownReport(source: ReportSource): Promise<string> {
  const { store, run, summary, baseline } = source;
  const changes = baseline && (await compare(store, { run: baseline }, { run }));
  const blocks = [
    `### ${verdictOf(summary)}: ${prose(summary.pipeline, 100)}${run.settings.smoke ? ' (smoke)' : ''}${summary.simulated ? ' (simulated)' : ''}`,
    prose(summary.decision),
    summary.simulated && `> ${SIMULATED}`,
    candidateTable(summary),
    caseTable(await readBrokenCases(source), summary),
    changes && `#### Changes from run ${baseline.id} (A) to this one (B)\n\n${describeChanges(changes)}`,
    ...caveatsOf(summary).map((caveat) =>
      summary.stop && caveat.endsWith(summary.stop.message) ? code(caveat, 400) : prose(caveat),
    ),
    `${prose(describeBill(summary))} Costs in the table are at ${summary.tier} prices. Run ${run.id}.`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function verdictOf({ status, gate }: Summary): string {
  if (status === 'incomplete') return '⚠️ Incomplete';
  return gate === 'none' ? 'Results' : gate === 'met' ? '✅ Passed' : '❌ Failed';
}

/** As many of the pieces as fit, from the first on. */
function within(bytes: number, pieces: string[]): string[] {
  let used = 0;
  return pieces.filter((piece) => {
    used += Buffer.byteLength(piece) + 2;
    return used <= bytes;
  });
}

function table(headings: string[], rows: string[][], total: number, bytes: number): string {
  const shown = within(bytes, rows.map(tableRow));
  const lines = [tableRow(headings), tableRow(headings.map(() => '---')), ...shown];
  if (total > shown.length) lines.push('', `And ${total - shown.length} more, in \`evalpipe report --format csv\`.`);
  return lines.join('\n');
}

function candidateTable({ candidates, selected }: Summary): string {
  const rows = candidates.map((candidate) => [
    code(candidate.prompt, 60),
    code(candidate.model, 60),
    candidate.standing === 'stopped' ? UNKNOWN : `${candidate.passed}/${candidate.passed + candidate.failed}`,
    percent(candidate.pass_rate),
    percentRange(candidate.ci_low, candidate.ci_high),
    prose(usd(candidate.cost_usd)),
    prose(usd(candidate.cost_per_success_usd)),
    selected && isSameCandidate(candidate, selected) ? '**Selected**' : prose(candidate.why, 200),
  ]);
  const headings = ['Prompt', 'Model', 'Passed', 'Rate', '95% CI', 'Cost', 'Per success', ''];
  return table(headings, rows, rows.length, BYTES.candidates);
}

/** A row for each case and candidate. Candidates take turns, so that a hopeless one does not crowd out the rest. */
function readBrokenCases({ store, run }: ReportSource): Promise<BrokenCase[]> {
  return withViews(store, [run], ['results', 'cases'], (database) =>
    database.rows<BrokenCase>(`
      WITH broken AS (
        SELECT DISTINCT ON (case_id, prompt, model)
          case_id, prompt, model, status, left(reason, 2000) AS reason, left(output, 2000) AS output
        FROM results WHERE status IN ('fail', 'error') ORDER BY status DESC, repeat)
      SELECT broken.*, description, count(*) OVER () AS total FROM broken JOIN cases USING (case_id)
      ORDER BY row_number() OVER (PARTITION BY prompt, model ORDER BY status DESC, position), prompt, model
      LIMIT ${MOST_CASES}`),
  );
}

function caseTable(cases: BrokenCase[], { candidates }: Summary): string | undefined {
  const total = cases[0]?.total;
  if (!total) return undefined;
  const hasRivals = candidates.length > 1;
  const rows = cases.map((item) => [
    [code(item.case_id, 80), code(item.description ?? '', 80)].join(' ').trim(),
    ...(hasRivals ? [code(nameOf(item), 120)] : []),
    `${item.status === 'error' ? '**Error:** ' : ''}${code(item.reason ?? '', 300)}`,
    code(item.output ?? '', 160),
  ]);
  const headings = ['Case', ...(hasRivals ? ['Candidate'] : []), 'Reason', 'Output'];
  return `#### Cases that did not pass (${total})\n\n${table(headings, rows, total, BYTES.cases)}`;
}

function describeChanges({ comparisons }: Comparisons): string {
  if (comparisons.length === 0) return 'The two runs have no candidate in common.';
  const diffs = new Set(comparisons.flatMap(({ prompt_diff }) => prompt_diff ?? []));
  const blocks = [...comparisons.map(describeChange), ...[...diffs].map((diff) => codeBlock(diff, 'diff', 2000))];
  const shown = within(BYTES.changes, blocks);
  return [...shown, ...(shown.length < blocks.length ? ['The rest is in `evalpipe compare`.'] : [])].join('\n\n');
}

function describeChange(comparison: Comparison): string {
  const {
    a,
    b,
    shared,
    conclusion,
    broken,
    fixed,
    new: added,
    gone,
    unresolved,
    ci_low: low,
    ci_high: high,
  } = comparison;
  const interval = low === null || high === null ? '' : ` (95% interval: ${pointsRange(low, high)})`;
  const list = (label: string, ids: string[]): string[] => {
    const more = ids.length > MOST_NAMES ? ` and ${ids.length - MOST_NAMES} more` : '';
    const names = ids.slice(0, MOST_NAMES).map((id) => code(id, 40));
    return ids.length > 0 ? [`- ${label}: ${names.join(', ')}${more}`] : [];
  };
  return [
    `${code(nameOf(b), 120)} went from ${percent(a.pass_rate)} to ${percent(b.pass_rate)} on ${count(shared, 'shared case')}${interval}. ${prose(conclusion)}`,
    ...list('Broken', broken),
    ...list('Fixed', fixed),
    ...list('New', added),
    ...list('In error or unfinished', unresolved),
    ...(gone.length > 0 ? [`- Only in the baseline: ${count(gone.length, 'case')}`] : []),
  ].join('\n');
}
