import { shownPath } from '../../lib/datasets/text.ts';
import { InputError } from '../../lib/errors.ts';
import { answersIn, readSheet, writeSheet } from '../../lib/monitor/promotion/answer-sheet.ts';
import { loadDestination } from '../../lib/monitor/promotion/destination.ts';
import { addCases, findOffers } from '../../lib/monitor/promotion/offers.ts';
import { SIMULATED } from '../../lib/reports/notes.ts';
import { openStore } from '../../lib/store/open.ts';
import { findRun, readPlan } from '../../lib/store/runs.ts';
import { count } from '../../lib/text.ts';
import { askForAnswers } from '../dialogues/ask-for-answers.ts';
import { commandFor } from '../ending/next-steps.ts';
import type { ReportingOptions } from '../options.ts';
import { print, printJson, tell, warn } from '../output.ts';

interface PromoteOptions extends ReportingOptions {
  output?: string;
  from?: string;
  pipeline?: string;
  into?: string;
}

export default async function promote(prefix: string | undefined, options: PromoteOptions): Promise<void> {
  const { output, from, into } = options;
  const store = await openStore(options.store);
  const sheet = from === undefined ? undefined : await readSheet(from);
  const run = await findRun(store, prefix ?? sheet?.[0]?.runId, 'monitor');
  if (run.kind !== 'monitor')
    throw new InputError(
      `Run ${run.id} graded the dataset and not traffic. Name a run that \`evalpipe monitor\` made.`,
    );
  if (sheet && sheet[0]?.runId !== run.id)
    throw new InputError(`${from} was written for another run. Leave out ${prefix}.`);
  if (run.simulated) tell(SIMULATED);

  const destination = await loadDestination(options.pipeline ?? (await readPlan(store, run.id)).file, { into, warn });
  try {
    const found = await findOffers(store, run, destination, warn);
    const { offers, duplicates } = found;
    let added = 0;
    if (sheet) added = await addCases(destination, answersIn(sheet, found));
    else if (offers.length > 0 && output) await writeSheet(output, run.id, offers);
    else if (offers.length > 0) added = await askForAnswers(offers, destination);

    const dataset = shownPath(destination.file);
    const left = offers.length - added;
    if (options.json)
      return printJson({
        run_id: run.id,
        simulated: run.simulated,
        dataset,
        added,
        left,
        duplicates: duplicates.length,
      });
    if (output && offers.length > 0) {
      print(`Wrote ${count(offers.length, 'failure')} to ${output}.`);
      tell(`Fill in the blanks, then: ${commandFor('promote', store, run)} --from ${output}`);
    } else if (offers.length === 0) print(`Run ${run.id} has no new failures to offer.`);
    else print(`Added ${count(added, 'case')} to ${dataset}.${left > 0 ? ` Left out ${left} with no answer.` : ''}`);
    if (duplicates.length > 0) tell(`Left out as duplicates: ${count(duplicates.length, 'failure')}.`);
  } finally {
    await destination.hooks.close();
  }
}
