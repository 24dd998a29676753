import { resolve } from 'node:path';
import { type Client, isGrpcServiceError } from '@temporalio/client';
import type { Engine } from '../../engine/connect.ts';
import {
  awaitListing,
  backfill,
  describeSchedule,
  listSchedules,
  type NightlySchedule,
  saveSchedule,
  scheduleOf,
} from '../../engine/schedules.ts';
import { EngineState } from '../../engine/state.ts';
import { shownPath } from '../../lib/datasets/text.ts';
import { InputError } from '../../lib/errors.ts';
import { UNKNOWN } from '../../lib/format.ts';
import { dayBefore } from '../../lib/monitor/dates.ts';
import { openStore } from '../../lib/store/open.ts';
import type { Store } from '../../lib/store/store.ts';
import { grid, screenOf } from '../../lib/terminal/screen.ts';
import { quote } from '../../lib/text.ts';
import { withEngine } from '../driving/session.ts';
import { print, printJson, tell, warn } from '../output.ts';
import { checkMonitor, monitorInputOf, type NightOptions } from '../settings/monitor-input.ts';

const INVALID_ARGUMENT = 3;

interface ScheduleOptions extends NightOptions {
  /** As a cron expression. */
  at?: string;
  cron?: string;
  timeZone?: string;
  since?: string;
  list?: boolean;
  pause?: boolean;
  unpause?: boolean;
  remove?: boolean;
}

export default async function schedule(target: string | undefined, options: ScheduleOptions): Promise<void> {
  if (options.simulate) {
    throw new InputError(
      'A schedule is for real traffic and a real judge. To try a night for free: evalpipe monitor FILE --simulate',
    );
  }
  const store = await openStore(options.store);
  const change = (['pause', 'unpause', 'remove'] as const).find((name) => options[name]);
  if (change && !target) throw new InputError(`Name the pipeline: evalpipe schedule FILE --${change}`);
  const { at, cron, timeZone, since, traffic, batch, budget, judge } = options;
  if (!target && [at, cron, timeZone, since, traffic, batch, budget, judge].some(Boolean))
    throw new InputError('Nothing was scheduled. Name the pipeline: evalpipe schedule FILE');
  if (target && change) return withEngine(store, ({ client }) => alter(client, target, change, options));
  if (target && !options.list) return create(store, target, options);
  await withEngine(store, async (engine) => {
    const schedules = await listSchedules(engine.client);
    if (options.json) printJson(schedules);
    else
      print(
        schedules.length > 0 ? table(schedules) : 'There are no schedules. Make one with `evalpipe schedule FILE`.',
      );
    if (schedules.some(({ paused }) => !paused) && lacksWorker(store, engine)) warn(NO_WORKER);
  });
}

const NO_WORKER = 'No worker is running for this store, so no night will be graded until `evalpipe up`.';

async function create(store: Store, file: string, options: ScheduleOptions): Promise<void> {
  const { since, timeZone = 'UTC', cron = options.at ?? '0 2 * * *' } = options;
  if (since && since > dayBefore(new Date(), timeZone)) throw new InputError('--since must be a day that is over.');
  const input = monitorInputOf(file, options);
  const { pipeline, traffic } = await checkMonitor(input);
  if (!traffic.includes('{date}')) {
    if (since) throw new InputError(`--since needs a log for each day. Put {date} in ${shownPath(traffic)}.`);
    warn(
      `${shownPath(traffic)} has no {date} in it, so a night that is caught up late reads whatever it holds by then.`,
    );
  }

  await withEngine(store, async (engine) => {
    await saveSchedule(engine.client, pipeline, input, { cron, timeZone }).catch((error) => {
      if (!isGrpcServiceError(error.cause) || error.cause.code !== INVALID_ARGUMENT) throw error;
      throw new InputError(`Temporal refused ${quote(cron)}: ${error.cause.message}. Give --cron such as "0 2 * * *".`);
    });
    const handle = scheduleOf(engine.client, pipeline);
    if (since) await backfill(handle, since, timeZone);
    await awaitListing(engine.client, handle);
    show(await describeSchedule(handle), options);
    tell(
      engine.isEmbedded
        ? 'It runs while `evalpipe up` does, with the key that `up` was given. Run that again after a restart: missed nights are then caught up.'
        : 'It runs while an `evalpipe worker` does that has a key, this store, and the pipeline and traffic at these same paths.',
    );
    if (lacksWorker(store, engine)) warn(NO_WORKER);
  });
}

/** `target` is a pipeline's file or its name, so that a schedule can be removed after its file is gone. */
async function alter(
  client: Client,
  target: string,
  change: 'pause' | 'unpause' | 'remove',
  options: ScheduleOptions,
): Promise<void> {
  const found = (await listSchedules(client)).find(
    ({ file, pipeline }) => file === resolve(target) || pipeline === target,
  );
  if (!found) throw new InputError(`There is no schedule for ${target}. \`evalpipe schedule\` lists them.`);
  const handle = client.schedule.getHandle(found.id);
  if (change !== 'remove') {
    await handle[change]();
    return show(await describeSchedule(handle), options);
  }
  await handle.delete();
  if (options.json) printJson({ ...found, next_at: null, removed: true });
  else print('The schedule is removed. Its nights are kept.');
}

function lacksWorker(store: Store, { isEmbedded }: Engine): boolean {
  return isEmbedded && new EngineState(store.localFolder).users('worker').length === 0;
}

function show(found: NightlySchedule | undefined, { json }: ScheduleOptions): void {
  if (!found) throw new InputError('The schedule has just been removed by someone else.');
  if (json) printJson(found);
  else print(table([found]));
}

function table(schedules: NightlySchedule[]): string {
  const moment = (time: string | null, timeZone: string): string =>
    time ? new Date(time).toLocaleString('sv-SE', { timeZone }).slice(0, 16) : UNKNOWN;
  const rows = schedules.map(({ pipeline, cron, time_zone, paused, next_at, last_at }) => [
    pipeline,
    cron,
    time_zone,
    moment(last_at, time_zone),
    paused ? 'paused' : moment(next_at, time_zone),
  ]);
  return grid([['pipeline', 'cron', 'time zone', 'last', 'next'], ...rows], screenOf(process.stdout), [3, 4]).join(
    '\n',
  );
}
