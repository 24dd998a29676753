import type { Labelling } from '../../schemas/viewer.ts';
import { saveLabels } from '../labels/store.ts';
import type { Store } from '../store/store.ts';
import { runNamed } from './answers.ts';
import type { OpenRuns } from './open-runs.ts';
import { Refusal } from './refusal.ts';

/** The output comes from the store and never from the request, so only a real result can be labelled. */
export async function saveLabel(store: Store, openRuns: OpenRuns, labelling: Labelling): Promise<void> {
  const { case: caseId, candidate, repeat, label, note } = labelling;
  const run = await runNamed(store, labelling.run);
  const [result] = await openRuns.use(run, (open) =>
    open.rows<{ output: string }>(
      `SELECT output FROM results JOIN columns USING (prompt, model)
      WHERE case_id = $caseId AND candidate = $candidate AND repeat = $repeat AND output IS NOT NULL`,
      { caseId, candidate, repeat },
    ),
  );
  if (!result) throw new Refusal(404, 'This run has no such output to label.');
  await saveLabels(store, run, [{ caseId, output: result.output, label, note }]);
}
