import type { Json, JsonObject } from '../../schemas/json.ts';
import type { RequestParams } from '../../schemas/messages.ts';
import type { Settings } from '../../schemas/pipeline.ts';
import type { Gate, Hook, Plan, Prompt } from '../../schemas/plan.ts';
import type { Hooks } from '../hooks/types.ts';
import type { Place, Written } from './place.ts';
import type { Overrides } from './types.ts';

/** What every step of loading one file needs. */
export interface Loading {
  /** The absolute path of the pipeline file. */
  file: string;
  folder: string;
  overrides: Overrides;
  hooks: Hooks;
  /** Prints a warning, once however often it is given. */
  warn(message: string): void;
}

/** What both file formats are read into. Nothing that takes a draft knows which of them it came from. */
export interface Draft extends Pick<Plan, 'name' | 'description' | 'groupBy' | 'prices' | 'script' | 'reportFiles'> {
  /** All that the file has, so that picking some of them changes no case's id. */
  prompts: DraftPrompt[];
  /** None where the outputs come with the cases. */
  models: DraftModel[];
  /** A template for the system prompt of each prompt that has none of its own. */
  system?: Written<string>;
  repeats: number;
  gate: Gate;
  smoke: { cases?: Written<number | string[]>; minPassRate?: number; prompts?: string[] };
  /** Those that every case gets. */
  graders: Written[];
  /** Reads the cases afresh. `columns` are the names that the pipeline is known to use. */
  cases(columns: string[]): AsyncIterable<DraftCase>;
}

export interface DraftPrompt extends Prompt {
  place: Place;
  hook?: Hook;
  /** Other names by which a model or a case may pick it. */
  aliases?: string[];
  /** Passed to its hook. */
  config?: JsonObject;
  params?: RequestParams;
  /** Whether what its hook returns may name variables. */
  returnsTemplate?: boolean;
}

export interface DraftModel {
  id: string;
  label?: string;
  place: Place;
  settings: Settings;
  /** More of the request, spelled as the API spells it. */
  extraParams?: JsonObject;
  region?: string;
  /** Passed to an application. */
  config?: JsonObject;
  transform?: string;
  parsesJson?: boolean;
  /** The only prompts that it answers. */
  prompts?: string[];
}

/** One entry of a dataset, before anything is made of its fields. */
export interface CaseRecord {
  fields: JsonObject;
  origin: string;
  /** That of the file that holds it. */
  folder: string;
  isTabular: boolean;
}

export interface DraftCase {
  origin: string;
  /** Where its `file://` references may lead, first choice first. */
  folders: string[];
  /** False for text that came from production: it then names no file and enters no code. */
  isTrusted: boolean;
  id?: string;
  /** Whether an id that repeats is numbered, and not refused. */
  mayShareId?: boolean;
  description?: string;
  vars: JsonObject;
  /** Set for promptfoo's way with variables: these refer to each other, and files are trimmed or run. */
  fillable?: ReadonlySet<string>;
  /** A hook that rewrites the variables. */
  transformVars?: string;
  metadata?: JsonObject;
  output?: Json;
  graders: DraftGrader[];
  skipsSharedGraders?: boolean;
  /** `provider` and `rubricPrompt`, for each judge that lacks them. */
  judgeOptions?: JsonObject;
  threshold?: number;
  transform?: string;
  prefix?: string;
  suffix?: string;
  /** The only prompts and models that answer it. */
  prompts?: string[];
  models?: string[];
}

export interface DraftGrader extends Written {
  /** Written in a dataset's cell, where braces that name no variable are data. */
  isCell?: boolean;
}
