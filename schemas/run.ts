import { z } from 'zod';
import type { NightStatus } from './night.ts';
import type { Summary } from './summary.ts';

export const FORMAT_VERSION = 1;

const stopSchema = z.object({
  cause: z.enum(['budget', 'cancelled', 'refused', 'outage', 'fault']),
  message: z.string(),
});

/** Why a run ended before all of its results were in. */
export type Stop = z.infer<typeof stopSchema>;

/** What an activity that may spend money returns. `value` is null if it stopped before it had one. */
export interface Stoppable<T> {
  value: T | null;
  stop: Stop | null;
}

const settingsSchema = z.object({
  batch: z.boolean(),
  smoke: z.boolean(),
  earlyStop: z.boolean(),
  reuse: z.boolean(),
  budgetUsd: z.number().nullable(),
  concurrency: z.number().nullable(),
});

export type RunSettings = z.infer<typeof settingsSchema>;

export const runSchema = z.object({
  formatVersion: z.number(),
  id: z.string(),
  /** The command that made it. Only `start` runs count as "the latest run". */
  kind: z.enum(['start', 'monitor', 'improve', 'calibrate']),
  pipeline: z.string(),
  simulated: z.boolean(),
  settings: settingsSchema,
  cases: z.number(),
  results: z.number(),
  shards: z.number(),
  /** 1, and one more for each `resume`. Errors from an earlier session are tried again. */
  session: z.number(),
  status: z.enum(['running', 'complete', 'incomplete']),
  stop: stopSchema.nullable(),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().nullable(),
  /** The process whose worker serves this run; null on a shared task queue. */
  owner: z.object({ host: z.string(), pid: z.number() }).nullable(),
  /** The address of the outside cluster whose workers serve it. */
  cluster: z.string().optional(),
  temporalUrl: z.string().nullable(),
});

export type Run = z.infer<typeof runSchema>;

/** The result of the `evaluate` workflow, as Temporal's UI shows it. */
export type Ending = Pick<Summary, 'decision' | 'status' | 'gate' | 'selected' | 'spent_usd' | 'simulated'> & {
  /** Of a `monitor` run. */
  night?: NightStatus;
};
