import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Case } from '../../schemas/plan.ts';
import { isFileReference, withoutFunction } from '../file-reference.ts';
import { judgeModelsOf } from '../graders/check.ts';
import { contentHash } from '../hash.ts';
import { pathOf } from '../pipeline/files.ts';
import type { LoadedMonitor } from '../pipeline/monitor.ts';
import { stringsIn } from '../prompts/strings.ts';

/** Changes with the graders, the files that they name or import, and their judges; not with where the project is kept. */
export async function rubricHash(
  { plan, graders }: LoadedMonitor,
  hookFiles: Iterable<string>,
  cases: Case[],
): Promise<string> {
  const named = stringsIn(graders)
    .filter(isFileReference)
    .map((reference) => pathOf(withoutFunction(reference), dirname(plan.file)));
  // Not every `file://` in a grader is read: it may be the very text to look for.
  const contents = [...new Set([...named, ...hookFiles])].map((path) => readFile(path, 'utf8').catch(() => ''));
  const judges = new Set(cases.flatMap((item) => judgeModelsOf(item.graders)));
  return contentHash([graders, (await Promise.all(contents)).sort(), [...judges].sort()]).slice(0, 12);
}
