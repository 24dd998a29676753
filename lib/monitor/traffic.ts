import { dirname, resolve } from 'node:path';
import type { MonitorInput } from '../../schemas/monitor.ts';
import type { SampledNight } from '../../schemas/night.ts';
import type { Case } from '../../schemas/plan.ts';
import { readDataset } from '../datasets/read.ts';
import { shownPath } from '../datasets/text.ts';
import { InputError } from '../errors.ts';
import type { LoadedMonitor, TrafficRecord } from '../pipeline/monitor.ts';
import { shorten } from '../text.ts';
import { Sampler } from './sample.ts';

const MOST_PROBLEMS = 3;

export interface Sample extends Pick<SampledNight, 'records' | 'skipped' | 'problems' | 'drawn'> {
  cases: Case[];
}

/** The absolute path of a day's traffic, with `{date}` still in it. */
export function trafficPattern({ plan, settings }: LoadedMonitor, { traffic }: Pick<MonitorInput, 'traffic'>): string {
  if (traffic) return traffic;
  if (settings.traffic) return resolve(dirname(plan.file), settings.traffic);
  throw new InputError(
    `${shownPath(plan.file)} does not say where the traffic is. Add \`traffic: "logs/{date}.jsonl"\` under \`monitor\`, or give --traffic.`,
  );
}

/** Reads the traffic once, in flat memory. A record that cannot be used is counted and skipped. */
export async function sampleTraffic(
  { settings, columns, caseOf }: LoadedMonitor,
  { path, date, signal }: { path: string; date: string; signal?: AbortSignal },
): Promise<Sample> {
  const sample: Sample = { records: 0, skipped: 0, problems: [], drawn: 0, cases: [] };
  const skip = (problem: string): void => {
    if (++sample.skipped <= MOST_PROBLEMS) sample.problems.push(shorten(problem, 400));
  };

  const sampler = new Sampler<TrafficRecord>(settings, date);
  for await (const record of readDataset(path, { expectedColumns: columns, onBrokenRecord: skip })) {
    signal?.throwIfAborted();
    if (record.fields.output === undefined)
      skip(`${record.origin}: there is no \`output\`. Log each reply under that name.`);
    else {
      sample.records += 1;
      sampler.offer(record);
    }
  }
  sample.records += sample.skipped;

  const ids = new Set<string>();
  for (const record of sampler.draw()) {
    sample.drawn += 1;
    try {
      const item = await caseOf(record);
      let id = item.id;
      for (let number = 2; ids.has(id); number += 1) id = `${item.id}-${number}`;
      ids.add(id);
      sample.cases.push({ ...item, id });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      skip(error.message);
    }
  }
  return sample;
}
