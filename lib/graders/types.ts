import type { Json } from '../../schemas/json.ts';
import type { Case, Hook } from '../../schemas/plan.ts';
import type { Prices } from '../../schemas/price.ts';
import type { Ask } from '../claude/ask.ts';
import type { HookContext, Hooks } from '../hooks/types.ts';

/** What is graded: one output, and how it came about. */
export interface Subject {
  case: Case;
  /** Text, unless a transform or an application made it something else. */
  output: Json;
  context: HookContext;
  stopReason: string | null;
  /** Of the generation, at standard prices. Null where unknown. */
  costUsd: number | null;
  latencyMs: number | null;
}

export interface GradingServices {
  /** For a judge's calls. Cache marks that no other call would read are removed on the way. */
  askJudge: Ask;
  /** For the calls that hooks make themselves. */
  askForHook: Ask;
  hooks: Hooks;
}

/** What checking a grader needs from the pipeline and the case that it was written for. */
export interface GraderSetting {
  /** Fills in a template from the case's variables. Throws an `InputError` for a missing one. */
  render(template: string): string;
  /** The text behind a `file://` reference, relative to the file that names it. */
  readFile(reference: string): Promise<string>;
  /** Inline code or `file://x:fn` as a hook that is known to load. Inline code is rendered where that is allowed. */
  hook(written: string, role: 'grader' | 'transform', language?: Hook['language']): Promise<Hook>;
  /** The names of the case's variables. */
  variables: string[];
  /** Those that the prompts use, which a `judge` sees by default. */
  promptVariables: string[];
  /** `--judge`, which replaces whatever the file says. */
  forcedJudge: string | undefined;
  /** The judge for graders that name none. */
  defaultJudge: string | undefined;
  /** The Claude models under test. */
  candidateModels: { id: string; region?: string }[];
  prices: Prices;
  batch: boolean;
  /** Prints a warning, once however often it is given. */
  warn(message: string): void;
}
