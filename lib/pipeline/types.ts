import type { Case, Plan } from '../../schemas/plan.ts';

/** What the command line may change in a pipeline. */
export interface Overrides {
  models?: string[];
  prompts?: string[];
  judge?: string;
  repeats?: number;
  limit?: number;
  minPassRate?: number;
  smoke?: boolean;
  batch?: boolean;
  simulate?: boolean;
}

export interface LoadedPipeline {
  plan: Plan;
  /** Checks each case as it is read, and throws an `InputError` at a bad one or when there are none. */
  cases: AsyncIterable<Case>;
}
