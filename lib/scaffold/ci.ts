import { existsSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { InputError } from '../errors.ts';
import { isFileReference, withoutFunction } from '../file-reference.ts';
import { asList, asText, isObject } from '../json.ts';
import { webhookVariable } from '../monitor/webhook.ts';
import { stringsIn } from '../prompts/strings.ts';
import type { WorkflowSetting } from './workflows.ts';

/** The top of the git repository that holds a folder, if one does. */
export function repositoryOf(folder: string): string | undefined {
  const path = resolve(folder);
  if (existsSync(join(path, '.git'))) return path;
  return dirname(path) === path ? undefined : repositoryOf(dirname(path));
}

/** `written` is the pipeline's YAML as data. */
export function workflowSetting(root: string, file: string, written: unknown): WorkflowSetting {
  const fromRoot = (path: string): string => relative(root, resolve(dirname(file), path)).replaceAll(sep, '/');
  const pipeline = fromRoot(resolve(file));
  if (pipeline.startsWith('../'))
    throw new InputError(`${file} is outside ${root}, where a workflow could not reach it.`);
  if (pipeline.includes('${{')) throw new InputError(`GitHub would read part of ${file} as an expression. Rename it.`);

  const { name, dataset, monitor, simulate: _simulate, ...rest } = isObject(written) ? written : {};
  const references = [
    ...asList(isObject(dataset) ? dataset.file : dataset).map(String),
    ...stringsIn(rest).filter(isFileReference),
  ];
  // Whole folders, so that a prompt that is added later is watched too. The root would match every push.
  const watched = [pipeline, ...references.map((reference) => fromRoot(withoutFunction(reference)))].map((path, at) =>
    at > 0 && path.includes('/') ? `${dirname(path)}/**` : path,
  );
  return {
    name: typeof name === 'string' ? name : nameByFile(file),
    monitor: isObject(monitor) ? { webhook: webhookVariable(asText(monitor.webhook ?? '')) } : null,
    pipeline,
    watched: [...new Set(watched)]
      .filter((path) => !path.startsWith('../'))
      .map((path) => path.replace(/[?+![\]]/g, '\\$&')),
  };
}

/** A repository's promptfoo configs all have one name, so each goes by its folder, as its runs do. */
function nameByFile(file: string): string {
  const { name, dir } = parse(resolve(file));
  return name === 'promptfooconfig' ? basename(dir) : name;
}
