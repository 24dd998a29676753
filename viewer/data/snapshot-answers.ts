import { CASES_PER_PAGE, PREVIEW_LENGTH } from '../../lib/viewer/limits.ts';
import type {
  Answer,
  CaseDetail,
  GridFilter,
  GridPage,
  KeptRun,
  Query,
  ResultDetail,
  Snapshot,
  Topic,
} from '../../schemas/viewer.ts';

type Answerers = { [T in Topic]?: (snapshot: Snapshot, query: Query<T>) => Answer<T> | undefined };

const ANSWERERS: Answerers = {
  runs: ({ overview, baseline }) => ({
    store: 'this file',
    runs: [overview.listing, ...(baseline ? [baseline.overview.listing] : [])],
  }),
  run: (snapshot, { run }) => keptRun(snapshot, run)?.overview,
  scores: ({ scores }) => scores,
  failures: ({ failures }) => failures,
  drift: ({ drift }) => drift,
  grid: (snapshot, query) => gridPage(keptRun(snapshot, query.run)?.cases ?? [], query),
  case: (snapshot, query) => keptRun(snapshot, query.run)?.cases.find(({ id }) => id === query.case),
  compare: ({ comparisons }, { against, a, b }) =>
    comparisons.find(([kept]) => kept.against === against && kept.a === a && kept.b === b)?.[1],
};

function keptRun(snapshot: Snapshot, runId: string): KeptRun | null | undefined {
  return [snapshot, snapshot.baseline].find((kept) => kept?.overview.listing.id === runId);
}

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
  const { status, grader, cause, kind = {}, ids, candidate, disagree } = filter;
  if (Object.entries(kind).some(([column, value]) => item.kinds[column] !== value)) return false;
  if (ids && !ids.includes(item.id)) return false;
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
      (!cause || hasCause(result, cause)) &&
      (caseHoldsText || holdsText(result.output?.text)),
  );
}

function hasCause({ status, ending, grades }: ResultDetail, cause: GridFilter['cause']): boolean {
  if (status !== 'fail' || ending) return status === 'fail' && ending === cause;
  const isBlamed = grades.some(
    (grade) => ['fail', 'error'].includes(grade.status) && grade.parent === null && grade.weight > 0,
  );
  return cause === 'grader' || (cause === 'other' && !isBlamed);
}

function isDisputed({ results }: CaseDetail): boolean {
  const decided = results.filter(({ status }) => status === 'pass' || status === 'fail');
  const rates = [...new Set(decided.map(({ candidate }) => candidate))].map((candidate) => {
    const own = decided.filter((result) => result.candidate === candidate);
    return own.filter(({ status }) => status === 'pass').length / own.length;
  });
  return new Set(rates).size > 1;
}
