import type { Delivery, NightStatus } from './night.ts';
import type { RunSettings } from './run.ts';

export interface MonitorInput {
  /** The absolute path of the pipeline file, which is read afresh each night. */
  file: string;
  /** An absolute path, in place of the pipeline's own. */
  traffic?: string;
  /** By default, the day before the workflow was due to start, in `timeZone`. */
  date?: string;
  timeZone?: string;
  judge?: string;
  simulated: boolean;
  settings: RunSettings;
  /** Whether any worker of the shared queue may serve it, so that its run belongs to no one process. */
  isShared: boolean;
  temporalUrl?: string;
}

/** The result of the `monitor` workflow, as Temporal's UI shows it. */
export interface NightEnding {
  date: string;
  runId: string | null;
  status: NightStatus | 'cancelled';
  /** For a night with no run to keep it with. */
  delivery?: Delivery;
}
