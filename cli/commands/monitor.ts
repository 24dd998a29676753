import { acceptLevel } from '../../lib/monitor/accept.ts';
import { nightOfRun } from '../../lib/monitor/close-night.ts';
import { dayBefore } from '../../lib/monitor/dates.ts';
import { WARM_UP_NIGHTS } from '../../lib/monitor/drift.ts';
import { readNight } from '../../lib/monitor/nights.ts';
import { withMonitor } from '../../lib/monitor/open-night.ts';
import { openStore } from '../../lib/store/open.ts';
import type { Store } from '../../lib/store/store.ts';
import { count } from '../../lib/text.ts';
import type { MonitorInput } from '../../schemas/monitor.ts';
import { withSession } from '../driving/session.ts';
import { concludeNight } from '../ending/conclude-night.ts';
import { print, printJson, warn } from '../output.ts';
import { checkMonitor, monitorInputOf, type NightOptions } from '../settings/monitor-input.ts';

interface MonitorOptions extends NightOptions {
  date?: string;
  accept?: boolean;
}

export default async function monitor(file: string, options: MonitorOptions): Promise<void> {
  const store = await openStore(options.store);
  const input = { ...monitorInputOf(file, options), date: options.date ?? dayBefore(new Date()) };
  if (options.accept) return accept(store, input, options);

  const { simulated, settings, date } = input;
  const { pipeline } = await checkMonitor(input);
  await withSession(store, { simulated, concurrency: settings.concurrency }, async (session) => {
    const { driveNight } = await import('../driving/drive-night.ts');
    const { runId, delivery } = await driveNight(session, pipeline, input);
    const night = await (runId ? nightOfRun(store, runId) : readNight(store, { pipeline, simulated, date }));
    await concludeNight(store, night, options, delivery);
  });
}

async function accept(store: Store, input: MonitorInput, { date, json }: MonitorOptions): Promise<void> {
  const monitored = { pipeline: await withMonitor(input, warn, ({ plan }) => plan.name), simulated: input.simulated };
  const accepted = await acceptLevel(store, monitored, date);
  if (json) return printJson({ ...monitored, ...accepted });
  const missing = WARM_UP_NIGHTS - accepted.nights;
  print(
    `The ${input.simulated ? 'simulated ' : ''}baseline now starts on ${accepted.since}, with ${count(accepted.nights, 'night')}.` +
      (missing > 0 ? ` It warms up for ${missing} more.` : ''),
  );
}
