import { CASES_PER_PAGE, PREVIEW_LENGTH } from '../../lib/viewer/limits.ts';
import type { Answer, CaseDetail, GridFilter, GridPage, Query, Snapshot, Topic } from '../../schemas/viewer.ts';

type Answerers = { [T in Topic]?: (snapshot: Snapshot, query: Query<T>) => Answer<T> | undefined };

const ANSWERERS: Answerers = {
  run: ({ overview }, { run }) => (run === overview.listing.id ? overview : undefined),
  scores: ({ scores }) => scores,
  grid: ({ cases }, filter) => gridPage(cases, filter),
  case: ({ cases }, query) => cases.find(({ id }) => id === query.case),
};

export function answerFrom<T extends Topic>(snapshot: Snapshot, topic: T, query: Query<T>): Answer<T> {
  const answer = ANSWERERS[topic]?.(snapshot, query);
  if (answer === undefined) throw new Error('This file does not hold that. `evalpipe view` shows the whole store.');
  return answer;
}

function gridPage(all: CaseDetail[], filter: GridFilter): GridPage {
  const matching = all.filter((item) => matches(item, filter));
  const start = ((filter.page ?? 1) - 1) * CASES_PER_PAGE;
  const cases = matching.slice(start, start + CASES_PER_PAGE).map(({ id, kinds, preview, results }) => ({
    id,
    kinds,
    preview,
    cells: results.map(({ candidate, repeat, status, score, reason, output }) => ({
      candidate,
      repeat,
      status,
      score,
      reason,
      preview: output?.text.slice(0, PREVIEW_LENGTH) ?? null,
    })),
  }));
  return { total: matching.length, cases };
}

/** Picks the same cases as the SQL in lib/viewer/grid.ts. */
function matches(item: CaseDetail, filter: GridFilter): boolean {
  const { status, grader, column, value = '', candidate, disagree } = filter;
  if (column !== undefined && item.kinds[column] !== value) return false;
  if (disagree && !isDisputed(item)) return false;

  const sought = filter.text?.toLowerCase();
  const holdsText = (text = ''): boolean => !sought || text.toLowerCase().includes(sought);
  const caseHoldsText = holdsText(item.id) || item.vars.some(([, { text }]) => holdsText(text));
  return item.results.some(
    (result) =>
      (candidate === undefined || result.candidate === candidate) &&
      (grader === undefined
        ? !status || result.status === status
        : result.grades.some((grade) => grade.grader === grader && grade.status === (status ?? 'fail'))) &&
      (caseHoldsText || holdsText(result.output?.text)),
  );
}

function isDisputed({ results }: CaseDetail): boolean {
  const decided = results.filter(({ status }) => status === 'pass' || status === 'fail');
  const rates = [...new Set(decided.map(({ candidate }) => candidate))].map((candidate) => {
    const own = decided.filter((result) => result.candidate === candidate);
    return own.filter(({ status }) => status === 'pass').length / own.length;
  });
  return new Set(rates).size > 1;
}
