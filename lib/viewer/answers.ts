import { z } from 'zod';
import type { Run } from '../../schemas/run.ts';
import { type Answer, comparingSchema, gridFilterSchema, type Topic } from '../../schemas/viewer.ts';
import { loadSummary } from '../analysis/summary.ts';
import { listHistories } from '../monitor/nights.ts';
import { keys } from '../store/layout.ts';
import { readRun } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { quote } from '../text.ts';
import { caseDetails } from './case-detail.ts';
import type { Place } from './cases.ts';
import { distributionsOf } from './distributions.ts';
import { comparisonsOf, failureMapOf } from './findings.ts';
import { gridPage } from './grid.ts';
import { EXCERPT_LENGTH } from './limits.ts';
import { listAll, overviewOf } from './listing.ts';
import type { OpenRun } from './open-run.ts';
import type { OpenRuns } from './open-runs.ts';
import { Refusal } from './refusal.ts';

export type Answers = { [T in Topic]: (query: unknown) => Promise<Answer<T>> };

const ofRun = z.object({ run: z.string() });
const ofCase = ofRun.extend({ case: z.string(), whole: z.boolean().optional() });

export function createAnswers(store: Store, openRuns: OpenRuns): Answers {
  const inRun = async <T>(query: unknown, work: (open: OpenRun) => Promise<T>): Promise<T> =>
    openRuns.use(await runNamed(store, ofRun.parse(query).run), work);

  return {
    runs: async () => ({ store: store.location, runs: await listAll(store) }),
    async run(query: unknown): Promise<Answer<'run'>> {
      const run = await runNamed(store, ofRun.parse(query).run);
      return overviewOf(store, run, await loadSummary(store, run));
    },
    scores: (query) => inRun(query, (open) => open.once('scores', () => distributionsOf(open))),
    failures: (query) => inRun(query, (open) => open.once('failures', () => failureMapOf(store, open.run))),
    async compare(query: unknown): Promise<Answer<'compare'>> {
      const { run, against, ...candidates } = comparingSchema.parse(query);
      return comparisonsOf(store, await runNamed(store, against), await runNamed(store, run), candidates);
    },
    drift: () => listHistories(store),
    grid: (query) => inRun(query, (open) => gridPage(open, gridFilterSchema.parse(query))),
    case: (query) =>
      inRun(query, async (open) => {
        const { case: id, whole } = ofCase.parse(query);
        const [place] = await open.rows<Place>('SELECT case_id AS id, shard FROM cases WHERE case_id = $id', { id });
        const [detail] = place ? await caseDetails(open, [place], whole ? Infinity : EXCERPT_LENGTH) : [];
        if (!detail) throw new Refusal(404, `This run has no case ${quote(id)}. Pick one from the grid.`);
        return detail;
      }),
  };
}

/** An id from a request is only ever compared with the store's own, so it cannot lead to another path. */
export async function runNamed(store: Store, runId: string): Promise<Run> {
  if ((await store.children(keys.runs)).includes(runId)) return readRun(store, runId);
  throw new Refusal(404, `There is no run ${quote(runId)} in ${store.location}. It may have been pruned.`);
}
