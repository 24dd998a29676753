import type { Json, JsonObject } from './json.ts';
import type { Attachment, MessageRequest, RequestParams } from './messages.ts';
import type { Prices } from './price.ts';
import type { Script } from './simulation.ts';

/** A user's function: inline code, or an export of a file whose path is relative to the plan's folder. */
export type Hook = { language: 'javascript' | 'python' } & ({ code: string } | { file: string; name?: string });

export type Model = { label: string; transform?: Hook } & (
  | {
      kind: 'claude';
      id: string;
      params: RequestParams;
      region?: string;
      /** Graders get a reply that is JSON as a value, and not as text. */
      parsesJson?: boolean;
    }
  /** The user's own application. */
  | { kind: 'hook'; hook: Hook; config: JsonObject }
  /** Answers with the prompt itself. */
  | { kind: 'echo' }
  /** Stands for outputs that came with the dataset. */
  | { kind: 'given' }
);

export interface Prompt {
  name: string;
  /** The template as written, or the hook's source: what `compare` diffs and `improve` rewrites. */
  source: string;
  form: 'text' | 'messages' | 'hook';
  /** What its template prints for null, if not `null`. */
  nullText?: string;
}

/** Names both halves of the one candidate whose outputs came with the cases. */
export const GIVEN = 'given';

/** A prompt's name and a model's label. */
export interface Candidate {
  prompt: string;
  model: string;
}

export interface Gate {
  minPassRate: number | null;
  /** Whether one candidate at the bar is enough, or every candidate must reach it. */
  needs: 'some' | 'every';
}

/** What to run, whichever file format it was written in. Its cases are kept apart, since they may not fit in memory. */
export interface Plan {
  name: string;
  description: string | null;
  /** The absolute path of the pipeline file. Its folder is the plan's folder. */
  file: string;
  prompts: Prompt[];
  models: Model[];
  candidates: Candidate[];
  repeats: number;
  groupBy: string[];
  gate: Gate;
  prices: Prices;
  script: Script;
  /** Absolute paths of reports to write when the run ends, each in the format that its ending names. */
  reportFiles: string[];
}

export interface RenderedPrompt {
  messages: MessageRequest['messages'];
  /** Laid over the model's parameters: the system prompt, and any settings that a prompt hook returned. */
  params: RequestParams;
  /** By label, for the models that a prompt hook wrote something else for. */
  byModel?: Record<string, RenderedPrompt>;
}

/** A grader with its templates filled in, its files read and its options checked. */
export interface Grader {
  /** Without `not-`. */
  type: string;
  /** Unique among the graders of one case. */
  name: string;
  negated: boolean;
  weight: number;
  field?: string;
  transform?: Hook;
  options: JsonObject;
}

export interface Case {
  id: string;
  /** Where it was written, such as `cases.csv:12`. */
  origin: string;
  description?: string;
  vars: JsonObject;
  /** Its value for each `groupBy` column. */
  kinds: Record<string, string>;
  metadata?: JsonObject;
  /** The image or PDF behind each variable that names one. */
  attachments?: Record<string, Attachment>;
  /** By prompt name. */
  prompts: Record<string, RenderedPrompt>;
  /** Where only some candidates answer this case. */
  candidates?: Candidate[];
  /** An output that came with the case, graded in place of a generated one. */
  output?: Json;
  /** Runs after the model's transform and before a grader's. */
  transform?: Hook;
  graders: Grader[];
  /** The score at which a result passes. Without it, every weighted grade must pass. */
  threshold?: number;
}
