import type { HookPool } from '../hooks/pool.ts';
import { caseBuilder } from './case-builder.ts';
import { streamCases } from './cases.ts';
import { isPromptfoo, readConfigFile } from './config-file.ts';
import { type LoadOptions, withLoading } from './loading.ts';
import { checkPipeline, readNative } from './native.ts';
import { planOf } from './plan.ts';
import { readPromptfoo } from './promptfoo/config.ts';
import type { LoadedPipeline } from './types.ts';

/** Reads a pipeline file or a promptfoo config. The caller closes `hooks`, once it has read the cases. */
export function loadPipeline(file: string, options: LoadOptions): Promise<LoadedPipeline & { hooks: HookPool }> {
  return withLoading(file, options, async (loading) => {
    const document = await readConfigFile(loading.file);
    const draft = isPromptfoo(loading.file, document)
      ? await readPromptfoo(document, loading)
      : await readNative(checkPipeline(document), loading);
    const plan = await planOf(draft, loading);
    const builder = await caseBuilder(draft, plan, loading);
    return { plan, cases: { [Symbol.asyncIterator]: () => streamCases(draft, builder, loading) } };
  });
}
