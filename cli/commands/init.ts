import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import { shownPath } from '../../lib/datasets/text.ts';
import { isObject } from '../../lib/json.ts';
import { builtFile } from '../../lib/package.ts';
import { readConfigFile } from '../../lib/pipeline/config-file.ts';
import { repositoryOf, workflowSetting } from '../../lib/scaffold/ci.ts';
import { STARTER_FILES } from '../../lib/scaffold/starter.ts';
import { checkNameOf, workflowFiles } from '../../lib/scaffold/workflows.ts';
import { writeNewFiles } from '../../lib/scaffold/write.ts';
import { print, tell, warn } from '../output.ts';

export default async function init(folder: string, options: { ci?: boolean; pipeline?: string }): Promise<void> {
  const file = options.pipeline ?? join(folder, 'pipeline.yaml');
  const isNew = !options.ci || !(options.pipeline || existsSync(file));
  const files = isNew ? under(folder, { ...STARTER_FILES, 'pipeline.schema.json': await readSchema() }) : {};
  const steps = isNew ? [`Try it for free: evalpipe start ${file} --simulate`] : [];

  if (options.ci) {
    const root = repositoryOf(folder) ?? resolve(folder);
    const written = isNew ? parse(STARTER_FILES['pipeline.yaml']) : (await readConfigFile(resolve(file))).value;
    const setting = workflowSetting(root, file, written);
    Object.assign(files, under(shownPath(root), workflowFiles(setting)));
    if (!(isObject(written) && written.monitor))
      warn(`The nightly workflow fails until ${file} has a \`monitor\` section.`);
    steps.push(
      'To finish:',
      "1. Add evalpipe to the repository's devDependencies, and ANTHROPIC_API_KEY to its Actions secrets.",
      `2. In branch protection, require the check "${checkNameOf(setting.name)}". Until then a red cross stops no merge.`,
      "3. In the nightly workflow, add the step that fetches a day's traffic. Check each workflow's --budget.",
    );
  }
  for (const path of await writeNewFiles('', files)) print(`Wrote ${path}`);
  tell(`\n${steps.join('\n')}`);
}

function readSchema(): Promise<string> {
  return readFile(builtFile('pipeline.schema.json'), 'utf8');
}

function under(folder: string, files: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [join(folder, name), content]));
}
