import { ApplicationFailure, Context } from '@temporalio/activity';
import { messageOf } from '../lib/errors.ts';
import { nightOfRun } from '../lib/monitor/close-night.ts';
import { dayBefore } from '../lib/monitor/dates.ts';
import type { Delivery } from '../lib/monitor/webhook.ts';
import type { Scopes } from '../lib/run/scopes.ts';
import { keys } from '../lib/store/layout.ts';
import { readPlan } from '../lib/store/runs.ts';
import { type Store, writeJson } from '../lib/store/store.ts';
import type { MonitorInput } from '../schemas/monitor.ts';
import { withHeartbeat } from './stoppable.ts';

const MOST_POSTS = 5;

/** `runId` is null where there was nothing to grade. */
export function sampleNight(
  { store }: Scopes,
  input: MonitorInput,
  due: { atMs: number; isScheduled: boolean },
): Promise<{ pipeline: string; date: string; runId: string | null }> {
  return withHeartbeat(async () => {
    const { openNight } = await import('../lib/monitor/open-night.ts');
    const date = input.date ?? dayBefore(new Date(due.atMs), input.timeZone);
    const { cancellationSignal } = Context.current();
    return { date, ...(await openNight(store, { ...input, date, isScheduled: due.isScheduled }, cancellationSignal)) };
  });
}

/** A webhook that stays down fails neither the run nor the night: what became of the alert is kept with the run. */
export function sendAlert({ store }: Scopes, runId: string): Promise<void> {
  return withHeartbeat(async () => {
    const delivery = await post(store, runId).catch(
      (error): Delivery => ({ problem: messageOf(error), isFinal: true }),
    );
    if (!delivery) return;
    await writeJson(store, keys.delivery(runId), delivery);
    if (!delivery.isFinal && Context.current().info.attempt < MOST_POSTS)
      throw ApplicationFailure.retryable(`The webhook failed: ${delivery.problem}.`, 'TryAgain');
  });
}

/** The URL is looked up here, each time, so that it is never in the store or in Temporal's history. */
async function post(store: Store, runId: string): Promise<Delivery | undefined> {
  const { postAlert, readWebhook } = await import('../lib/monitor/webhook.ts');
  const url = await readWebhook((await readPlan(store, runId)).file);
  return url && postAlert(url, await nightOfRun(store, runId));
}
