export type NightStatus = 'ok' | 'alert' | 'warming_up' | 'no_data';

/** The samples that share one value of a `group_by` column. */
export interface KindCount {
  column: string;
  value: string;
  passed: number;
  failed: number;
}

/** What is known of a night once its sample is drawn. */
export interface SampledNight {
  pipeline: string;
  simulated: boolean;
  /** The day of the traffic, as YYYY-MM-DD. */
  date: string;
  /** A hash of the graders and their judges. Only nights that share it are compared. */
  rubric: string;
  /** How many recent nights make the baseline. */
  window: number;
  min_pass_rate: number | null;
  /** Records in the traffic, broken ones included. */
  records: number;
  /** Records that could not be read or, once drawn, could not be made into a case. */
  skipped: number;
  /** Why, for the first few. */
  problems: string[];
  /** Records picked for the sample, of which `sampled` became cases. */
  drawn: number;
  sampled: number;
}

/** What a `monitor` run keeps of its night. */
export interface OpenedNight extends SampledNight {
  /** The traffic's columns that the monitor is known to use. */
  columns?: string[];
}

/** A night as the store keeps it: counts only. Its status depends on the nights before it, so it is worked out when read. */
export interface StoredNight extends SampledNight {
  /** Null where there was nothing to grade. */
  run_id: string | null;
  passed: number;
  failed: number;
  errors: number;
  kinds: KindCount[];
}

/** Someone's word that the nights from `since` to `through` are the new normal. */
export interface Acceptance {
  since: string;
  through: string;
}

export interface Baseline {
  nights: number;
  mean: number;
  /** The standard deviation of those nights, or the sampling error of this one if that is larger. */
  deviation: number;
  /** Two deviations either side of the mean, within 0 and 1. A night under `low` alerts. */
  low: number;
  high: number;
}

export interface FallenKind extends KindCount {
  pass_rate: number;
  /** Null for a kind that the baseline's nights never saw. */
  baseline_pass_rate: number | null;
}

/** `monitor --json` prints it, so its names are users' to rely on. */
export interface Night extends StoredNight {
  status: NightStatus;
  /** Errors are left out. */
  pass_rate: number | null;
  /** The comparable nights before it, up to `window`. */
  baseline_nights: number;
  /** Null while warming up, and for a night with no data. */
  baseline: Baseline | null;
  /** On an alert, the kinds that account for it, worst first. */
  fell: FallenKind[];
  /** Whether someone has since accepted its level. */
  accepted: boolean;
}

/** What became of a post to the webhook. */
export interface Delivery {
  /** Null once it is posted. It never holds the URL, which may be a secret. */
  problem: string | null;
  isFinal: boolean;
}
