import type { Json, JsonObject } from '../../schemas/json.ts';
import type { Hook } from '../../schemas/plan.ts';
import type { Ask } from '../claude/ask.ts';

/** What a hook is for. It decides the default function name, and what inline code may refer to. */
export type HookRole = 'prompt' | 'grader' | 'transform' | 'cases' | 'variable' | 'model';

export interface HookJob {
  hook: Hook;
  role: HookRole;
  /**
   * prompt: (context) · grader, transform: (output, context) · cases: (config?) ·
   * variable: (name, prompt, vars) · model: (prompt, options, context)
   */
  args: Json[];
  /** Pays for the hook's own API calls. Without it, as while a pipeline is checked, such calls are refused. */
  ask?: Ask;
}

type Ending =
  /** `undefined` where it returned nothing, or something that JSON cannot hold, such as NaN. */
  | { status: 'returned'; value: Json | undefined }
  /** A JSON parse error or a failed `assert`: the output's fault. */
  | { status: 'rejected'; message: string }
  /** Any other exception, with its traceback. */
  | { status: 'threw'; message: string }
  /** Its process died or ran past the time limit, or one of its API calls failed. */
  | { status: 'crashed'; message: string };

export type HookOutcome = Ending & { durationMs: number };

/** The `context` argument of graders, transforms and applications. */
export type HookContext = {
  vars: JsonObject;
  prompt: string;
  test: { vars: JsonObject; description: string | null; metadata: JsonObject };
  provider: { id: string; label: string };
  config: JsonObject;
};

export interface Hooks {
  /** Loads a hook without calling it. Throws an `InputError` where it is missing or does not compile. */
  check(hook: Hook, role: HookRole): Promise<void>;
  /** Rejects only with an `Interruption`, when one of the hook's API calls met one. */
  run(job: HookJob): Promise<HookOutcome>;
}
