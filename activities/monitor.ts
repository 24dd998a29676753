import { ApplicationFailure, Context } from '@temporalio/activity';
import { messageOf } from '../lib/errors.ts';
import { nightOfRun } from '../lib/monitor/close-night.ts';
import { dayBefore } from '../lib/monitor/dates.ts';
import { type Monitored, readNight } from '../lib/monitor/nights.ts';
import type { Scopes } from '../lib/run/scopes.ts';
import { keys } from '../lib/store/layout.ts';
import { readPlan } from '../lib/store/runs.ts';
import { writeJson } from '../lib/store/store.ts';
import type { MonitorInput } from '../schemas/monitor.ts';
import type { Delivery, Night } from '../schemas/night.ts';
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

/** What became of the post is kept with the run. */
export function sendAlert({ store }: Scopes, runId: string): Promise<void> {
  return withHeartbeat(async () => {
    const delivery = await post((await readPlan(store, runId)).file, await nightOfRun(store, runId));
    if (!delivery) return;
    await writeJson(store, keys.delivery(runId), delivery);
    retryIfWorthIt(delivery);
  });
}

/** For a night with nothing to grade, and so no run: a log that has gone quiet is worth knowing of. */
export function sendEmptyNight(
  { store }: Scopes,
  file: string,
  night: Monitored & { date: string },
): Promise<Delivery | undefined> {
  return withHeartbeat(async () => {
    const delivery = await post(file, await readNight(store, night));
    if (delivery) retryIfWorthIt(delivery);
    return delivery;
  });
}

/** The URL is looked up here, each time, so that it is never in the store or in Temporal's history. */
async function post(file: string, night: Night): Promise<Delivery | undefined> {
  const { postNight, readWebhook } = await import('../lib/monitor/webhook.ts');
  try {
    const url = await readWebhook(file);
    return url && (await postNight(url, night));
  } catch (error) {
    return { problem: messageOf(error), isFinal: true };
  }
}

/** A webhook that stays down fails neither the run nor the night. */
function retryIfWorthIt({ isFinal, problem }: Delivery): void {
  if (!isFinal && Context.current().info.attempt < MOST_POSTS)
    throw ApplicationFailure.retryable(`The webhook failed: ${problem}.`, 'TryAgain');
}
