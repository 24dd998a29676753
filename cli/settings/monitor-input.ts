import { resolve } from 'node:path';
import { withMonitor } from '../../lib/monitor/open-night.ts';
import { trafficPattern } from '../../lib/monitor/traffic.ts';
import type { MonitorInput } from '../../schemas/monitor.ts';
import { warn } from '../output.ts';
import { type RunOptions, settingsOf } from './run-options.ts';

/** The flags that `monitor` and `schedule` share. */
export interface NightOptions extends RunOptions {
  traffic?: string;
}

export function monitorInputOf(file: string, options: NightOptions): MonitorInput {
  return {
    file: resolve(file),
    traffic: options.traffic && resolve(options.traffic),
    judge: options.judge,
    simulated: options.simulate ?? false,
    settings: settingsOf(options),
    isShared: true,
  };
}

/** Finds a fault in the pipeline now, and not in the night. */
export function checkMonitor(input: MonitorInput): Promise<{ pipeline: string; traffic: string }> {
  return withMonitor(input, warn, (monitor) => ({
    pipeline: monitor.plan.name,
    traffic: trafficPattern(monitor, input),
  }));
}
