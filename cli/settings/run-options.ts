import type { Overrides } from '../../lib/pipeline/types.ts';
import type { RunSettings } from '../../schemas/run.ts';
import type { ReportingOptions } from '../options.ts';
import { warn } from '../output.ts';

/** The flags of `start` and `check`. */
export interface RunOptions extends ReportingOptions, Overrides {
  earlyStop?: boolean;
  budget?: number;
  concurrency?: number;
  cache?: boolean;
  detach?: boolean;
  comment?: boolean;
}

export function settingsOf(options: RunOptions): RunSettings {
  const { batch = false, smoke = false, earlyStop = false, cache = true } = options;
  if (batch && smoke) warn('A smoke run is always live, since someone is waiting for it. --batch is ignored.');
  return {
    batch: batch && !smoke,
    smoke,
    earlyStop,
    reuse: cache,
    budgetUsd: options.budget ?? null,
    concurrency: options.concurrency ?? null,
  };
}

export function overridesOf(options: RunOptions): Overrides {
  const { models, prompts, judge, repeats, limit, minPassRate, smoke, simulate } = options;
  return { models, prompts, judge, repeats, limit, minPassRate, smoke, simulate, batch: settingsOf(options).batch };
}
