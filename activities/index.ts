import type { Scopes } from '../lib/run/scopes.ts';
import { aggregate } from './aggregate.ts';
import { collectBatch, pollBatches, submitBatches } from './batch.ts';
import { generate } from './generate.ts';
import { grade } from './grade.ts';
import { judgeTrial, rewrite, takeStock } from './improve.ts';
import { load } from './load.ts';
import { sampleNight, sendAlert, sendEmptyNight } from './monitor.ts';
import { referee } from './race.ts';
import { select } from './select.ts';

const ACTIVITIES = {
  load,
  referee,
  generate,
  grade,
  submitBatches,
  pollBatches,
  collectBatch,
  aggregate,
  select,
  takeStock,
  rewrite,
  judgeTrial,
  sampleNight,
  sendAlert,
  sendEmptyNight,
};

/** The activities as a workflow calls them, without their first argument. */
export type Activities = {
  [Name in keyof typeof ACTIVITIES]: (typeof ACTIVITIES)[Name] extends (scopes: Scopes, ...args: infer A) => infer R
    ? (...args: A) => R
    : never;
};

export function createActivities(scopes: Scopes): Activities {
  const bound = Object.entries<CallableFunction>(ACTIVITIES).map(([name, activity]) => [
    name,
    (...args: unknown[]) => activity(scopes, ...args),
  ]);
  return Object.fromEntries(bound);
}
