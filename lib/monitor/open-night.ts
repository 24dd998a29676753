import type { MonitorInput } from '../../schemas/monitor.ts';
import type { OpenedNight, SampledNight } from '../../schemas/night.ts';
import { shownPath } from '../datasets/text.ts';
import { InputError, messageOf } from '../errors.ts';
import { judgeModelsOf } from '../graders/check.ts';
import type { HookPool } from '../hooks/pool.ts';
import { saveHookFiles } from '../hooks/snapshot.ts';
import { type LoadedMonitor, loadMonitor } from '../pipeline/monitor.ts';
import { checkMeans } from '../run/affordability.ts';
import { createRun } from '../store/create-run.ts';
import { keys } from '../store/layout.ts';
import { saveRun } from '../store/save-run.ts';
import { type Store, writeJson } from '../store/store.ts';
import { saveNight } from './nights.ts';
import { rubricHash } from './rubric.ts';
import { type Sample, sampleTraffic, trafficPattern } from './traffic.ts';
import { webhookOf } from './webhook.ts';

const USUAL_WINDOW = 14;

/** Reads the pipeline as a night will, and closes its hooks after `use`. */
export async function withMonitor<T>(
  { file, judge, simulated, settings }: MonitorInput,
  warn: (message: string) => void,
  use: (monitor: LoadedMonitor & { hooks: HookPool }) => Promise<T> | T,
): Promise<T> {
  const monitor = await loadMonitor(file, { overrides: { judge, batch: settings.batch, simulate: simulated }, warn });
  try {
    return await use(monitor);
  } finally {
    await monitor.hooks.close();
  }
}

/** Samples a day's traffic into a run for `evaluate` to grade. With nothing to grade, it stores the night at once. */
export function openNight(
  store: Store,
  input: MonitorInput & { date: string; isScheduled: boolean },
  signal: AbortSignal,
): Promise<{ pipeline: string; runId: string | null }> {
  const { date, simulated, settings } = input;
  // The command that asked for this night has shown the warnings.
  return withMonitor(
    input,
    () => {},
    async (monitor) => {
      const { plan, hooks } = monitor;
      webhookOf(monitor.settings);
      const path = trafficPattern(monitor, input).replaceAll('{date}', date);
      const { cases, ...counts } = await sampleTraffic(monitor, { path, date, signal }).catch((error): Sample => {
        // Nobody is there to see a scheduled night fail, so the gap goes on record.
        if (!input.isScheduled || !(error instanceof InputError)) throw error;
        return { records: 0, skipped: 0, problems: [messageOf(error)], drawn: 0, cases: [] };
      });
      const night: SampledNight = {
        pipeline: plan.name,
        simulated,
        date,
        rubric: await rubricHash(monitor, hooks.files, cases),
        window: monitor.settings.nights ?? USUAL_WINDOW,
        min_pass_rate: monitor.settings.min_pass_rate ?? null,
        ...counts,
        sampled: cases.length,
      };
      if (cases.length === 0) {
        const empty = { ...night, run_id: null, passed: 0, failed: 0, errors: 0, kinds: [] };
        if (await saveNight(store, empty)) return { pipeline: plan.name, runId: null };
        const kept = `${shownPath(path)} has nothing to grade, so the night of ${date} stays as it was graded before.`;
        throw new InputError([kept, ...night.problems].join('\n'));
      }

      const judges = new Set(cases.flatMap(({ graders }) => judgeModelsOf(graders)));
      checkMeans([...judges], { simulated, prices: plan.prices, ...settings, callsFromHere: true });
      const beforeSaving = async (runId: string): Promise<void> => {
        await saveHookFiles(store, runId, hooks);
        await writeJson(store, keys.sampledNight(runId), { ...night, columns: monitor.columns } satisfies OpenedNight);
      };
      const run = await createRun(store, { kind: 'monitor', simulated, settings, plan, cases, beforeSaving });
      await saveRun(store, {
        ...run,
        owner: input.isShared ? null : run.owner,
        temporalUrl: input.temporalUrl ?? null,
      });
      return { pipeline: plan.name, runId: run.id };
    },
  );
}
