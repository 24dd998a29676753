import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import { shownPath } from '../../lib/datasets/text.ts';
import { builtFile } from '../../lib/package.ts';
import { readConfigFile } from '../../lib/pipeline/config-file.ts';
import { repositoryOf, workflowSetting } from '../../lib/scaffold/ci.ts';
import { STARTER_FILES } from '../../lib/scaffold/starter.ts';
import { checkNameOf, workflowFiles } from '../../lib/scaffold/workflows.ts';
import { writeNewFiles } from '../../lib/scaffold/write.ts';
import { print, tell } from '../output.ts';

export default async function init(folder: string, options: { ci?: boolean; pipeline?: string }): Promise<void> {
  const file = options.pipeline ?? join(folder, 'pipeline.yaml');
  const isNew = !options.ci || !(options.pipeline || existsSync(file));
  const files = isNew ? under(folder, { ...STARTER_FILES, 'pipeline.schema.json': await readSchema() }) : {};
  const steps = isNew ? [`Try it for free: evalpipe start ${file} --simulate`] : [];

  if (options.ci) {
    const root = repositoryOf(folder) ?? resolve(folder);
    const written = isNew ? parse(STARTER_FILES['pipeline.yaml']) : (await readConfigFile(resolve(file))).value;
    const setting = workflowSetting(root, file, written);
    const workflows = under(shownPath(root), workflowFiles(setting));
    Object.assign(files, isNew ? workflows : stillToWrite(workflows));
    steps.push(
      'To finish:',
      "1. Add evalpipe to the repository's devDependencies, and ANTHROPIC_API_KEY to its Actions secrets.",
      `2. In branch protection, require the check "${checkNameOf(setting.name)}". Until then a red cross stops no merge.`,
      "3. Check each workflow's --budget. Every candidate must pass the smoke run, so pick what you ship under `smoke`, or with --prompts and --models.",
      setting.monitor
        ? "4. In the nightly workflow, add the step that fetches a day's traffic."
        : 'For a nightly workflow too, run this again on a pipeline with a `monitor` section.',
    );
  }
  for (const path of await writeNewFiles('', files)) print(`Wrote ${path}`);
  tell(`\n${steps.join('\n')}`);
}

/** A pipeline that has gained a `monitor` section gets the one workflow that it lacks. With none lacking, all are refused. */
function stillToWrite(workflows: Record<string, string>): Record<string, string> {
  const lacking = Object.entries(workflows).filter(([path]) => !existsSync(path));
  return lacking.length > 0 ? Object.fromEntries(lacking) : workflows;
}

function readSchema(): Promise<string> {
  return readFile(builtFile('pipeline.schema.json'), 'utf8');
}

function under(folder: string, files: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [join(folder, name), content]));
}
