import { InputError } from '../../lib/errors.ts';
import { openStore } from '../../lib/store/open.ts';
import { prune as pruneStore } from '../../lib/store/prune.ts';
import { findRun, isUnderWay } from '../../lib/store/runs.ts';
import { count, grouped } from '../../lib/text.ts';
import type { ReportingOptions } from '../options.ts';
import { print, printJson, tell } from '../output.ts';

interface PruneOptions extends ReportingOptions {
  olderThan?: number;
  dryRun?: boolean;
}

export default async function prune(prefixes: string[], options: PruneOptions): Promise<void> {
  const { olderThan, dryRun = false } = options;
  const store = await openStore(options.store);
  const named = await Promise.all(prefixes.map((prefix) => findRun(store, prefix)));
  const busy = named.find(isUnderWay);
  if (busy) throw new InputError(`Run ${busy.id} is still going. Cancel it first.`);

  const pruned = await pruneStore(store, { runIds: named.map(({ id }) => id), olderThanDays: olderThan, dryRun });
  if (options.json) return printJson({ ...pruned, dry_run: dryRun });
  for (const runId of pruned.runs) print(runId);
  const what = `${count(pruned.runs.length, 'run')} and ${grouped(pruned.replies)} of the stored replies`;
  print(`${dryRun ? 'Would delete' : 'Deleted'} ${what}: ${(pruned.bytes / 1e6).toFixed(1)} MB.`);
  if (named.length === 0 && olderThan === undefined) tell('To delete runs, name them or give an age: --older-than 30d');
}
