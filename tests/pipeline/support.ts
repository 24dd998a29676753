import { join } from 'node:path';
import { expect } from 'vitest';
import { InputError } from '../../lib/errors.ts';
import { loadPipeline } from '../../lib/pipeline/load.ts';
import { promptText } from '../../lib/run/hook-context.ts';
import { folderWith } from '../support/folder.ts';

export const HAIKU = 'claude-haiku-5-5';
export const SONNET = 'claude-sonnet-5-6';

/** Loads the first of `files`, with all of its cases. */
export async function load(files, overrides = {}) {
  const folder = folderWith(files);
  const warnings = [];
  const warn = (message) => warnings.push(message);
  const { plan, hooks, ...loaded } = await loadPipeline(join(folder, Object.keys(files)[0]), { overrides, warn });
  const cases = [];
  try {
    for await (const item of loaded.cases) cases.push(item);
  } finally {
    await hooks.close();
  }
  const texts = cases.flatMap(({ prompts }) => Object.values(prompts).map(promptText));
  return { folder, plan, cases, warnings, texts, ids: cases.map(({ id }) => id) };
}

/** The message of the `InputError` that work ends in, with file names and no folder. */
export async function refusalOf(work) {
  const error = await work.then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(InputError);
  return error.message.replace(/[^\s"]*evalpipe-test-\w+\//g, '');
}

export function refusal(files, overrides = {}) {
  return refusalOf(load(files, overrides));
}

/** A small pipeline file, with `changes` laid over it and over its `generate` stage. */
export function pipeline({ generate, ...changes } = {}, files = {}) {
  const stage = generate === null ? undefined : { prompts: { ask: '{{q}}' }, models: [HAIKU], ...generate };
  return { 'pipeline.yaml': { dataset: { cases: [{ q: 'Why?' }] }, generate: stage, ...changes }, ...files };
}

export function config(changes = {}, files = {}) {
  const basic = { prompts: ['{{q}}'], providers: [`anthropic:messages:${HAIKU}`], tests: [{ vars: { q: 'Why?' } }] };
  return { 'promptfooconfig.yaml': { ...basic, ...changes }, ...files };
}
