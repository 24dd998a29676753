import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Client,
  ScheduleAlreadyRunning,
  type ScheduleHandle,
  ScheduleNotFoundError,
  type ScheduleOptions,
} from '@temporalio/client';
import { addDays } from '../lib/monitor/dates.ts';
import { slugOf } from '../lib/monitor/nights.ts';
import type { MonitorInput } from '../schemas/monitor.ts';
import { SHARED_QUEUE } from './connect.ts';

const PREFIX = 'evalpipe-monitor-';

export interface Timing {
  cron: string;
  timeZone: string;
}

/** `schedule --json` prints it, so its names are users' to rely on. */
export interface NightlySchedule {
  id: string;
  pipeline: string;
  file: string;
  cron: string;
  time_zone: string;
  paused: boolean;
  next_at: string | null;
  last_at: string | null;
}

export function scheduleOf(client: Client, pipeline: string): ScheduleHandle {
  return client.schedule.getHandle(PREFIX + slugOf(pipeline));
}

/** Creates a pipeline's one schedule, or replaces its settings. */
export async function saveSchedule(
  client: Client,
  pipeline: string,
  input: MonitorInput,
  { cron, timeZone }: Timing,
): Promise<void> {
  const handle = scheduleOf(client, pipeline);
  const settings = {
    spec: { cronExpressions: [cron], timezone: timeZone },
    action: {
      type: 'startWorkflow',
      workflowType: 'monitor',
      workflowId: `monitor-${slugOf(pipeline)}`,
      args: [{ ...input, timeZone } satisfies MonitorInput],
      taskQueue: SHARED_QUEUE,
      // The server keeps a cron expression only as the calendar that it stands for.
      memo: { pipeline, cron },
    },
    // Each night is judged against those before it, so late ones run one at a time and in order.
    policies: { overlap: 'BUFFER_ALL', catchupWindow: '30 days' },
  } satisfies Partial<ScheduleOptions>;
  try {
    await client.schedule.create({ scheduleId: handle.scheduleId, ...settings });
  } catch (error) {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    await handle.update(({ state }) => ({ ...settings, state }));
  }
}

/** Runs the schedule as if it had been there since the night that covers `date`. */
export function backfill(handle: ScheduleHandle, date: string, timeZone: string): Promise<void> {
  const midnight = Date.parse(addDays(date, 1));
  const offsetAt = (ms: number): number => Date.parse(`${new Date(ms).toLocaleString('sv-SE', { timeZone })}Z`) - ms;
  // The second look mends the first across a change of the clocks. The range leaves out its start, hence the second off.
  const start = midnight - offsetAt(midnight - offsetAt(midnight)) - 1000;
  return handle.backfill({ start: new Date(start), end: new Date(), overlap: 'BUFFER_ALL' });
}

export async function listSchedules(client: Client): Promise<NightlySchedule[]> {
  const found: NightlySchedule[] = [];
  for await (const { scheduleId } of client.schedule.list()) {
    // The list lags, and may still hold one that was just removed.
    const schedule = scheduleId.startsWith(PREFIX) && (await describeSchedule(client.schedule.getHandle(scheduleId)));
    if (schedule) found.push(schedule);
  }
  return found.toSorted((a, b) => a.id.localeCompare(b.id));
}

export async function describeSchedule(handle: ScheduleHandle): Promise<NightlySchedule | undefined> {
  const described = await handle.describe().catch((error) => {
    if (!(error instanceof ScheduleNotFoundError)) throw error;
  });
  if (!described) return undefined;
  const { scheduleId, action, spec, state, info } = described;
  return {
    id: scheduleId,
    pipeline: String(action.memo?.pipeline),
    file: (action.args as [MonitorInput])[0].file,
    cron: String(action.memo?.cron),
    time_zone: spec.timezone ?? 'UTC',
    paused: state.paused,
    next_at: state.paused ? null : (info.nextActionTimes[0]?.toISOString() ?? null),
    last_at: info.recentActions.at(-1)?.scheduledAt.toISOString() ?? null,
  };
}

/** A new schedule takes a moment to show in the list. */
export async function awaitListing(client: Client, { scheduleId }: ScheduleHandle): Promise<void> {
  for (let tries = 0; tries < 50; tries += 1) {
    for await (const listed of client.schedule.list()) if (listed.scheduleId === scheduleId) return;
    await sleep(100);
  }
}
