import type {
  Acceptance,
  Baseline,
  FallenKind,
  KindCount,
  Night,
  NightStatus,
  StoredNight,
} from '../../schemas/night.ts';
import { reachesBar } from '../analysis/standing.ts';
import { sumBy } from '../sum.ts';

/** With fewer nights than this, their deviation is too rough: three raise a false alarm one night in nine. */
export const WARM_UP_NIGHTS = 7;

const DEVIATIONS = 2;
const MOST_FALLEN_KINDS = 5;

type Counts = Pick<StoredNight, 'passed' | 'failed'>;

/** Gives each night of one pipeline its status against the nights before it, oldest first. */
export function judgeNights(stored: StoredNight[], acceptances: Acceptance[] = []): Night[] {
  const nights: Night[] = [];
  for (const night of stored.toSorted((a, b) => a.date.localeCompare(b.date))) {
    const accepted = acceptances.some((acceptance) => covers(acceptance, night));
    nights.push({ ...judgeNight(night, baselineNights(night, nights, acceptances)), accepted });
  }
  return nights;
}

/** An alert night is left out, or a lasting fall would drag the baseline down and silence itself within a week. */
function baselineNights(night: StoredNight, earlier: Night[], acceptances: Acceptance[]): Night[] {
  const [latest] = acceptances
    .filter(({ through }) => through < night.date)
    .toSorted((a, b) => b.through.localeCompare(a.through));
  return earlier
    .filter(
      ({ rubric, status, date }) => rubric === night.rubric && status !== 'no_data' && date >= (latest?.since ?? ''),
    )
    .filter((other) => other.status !== 'alert' || (latest && covers(latest, other)))
    .slice(-night.window);
}

function covers({ since, through }: Acceptance, { date }: StoredNight): boolean {
  return since <= date && date <= through;
}

function judgeNight(night: StoredNight, recent: StoredNight[]): Omit<Night, 'accepted'> {
  const graded = gradedIn(night);
  const baseline = hasData(night) && recent.length >= WARM_UP_NIGHTS ? baselineOf(recent, graded) : null;
  const quiet: NightStatus = baseline ? 'ok' : 'warming_up';
  const status = !hasData(night) ? 'no_data' : isTooLow(night, baseline, night.min_pass_rate) ? 'alert' : quiet;
  return {
    ...night,
    status,
    pass_rate: graded > 0 ? rateOf(night) : null,
    baseline_nights: recent.length,
    baseline,
    fell: status === 'alert' ? fallenKinds(night, recent) : [],
  };
}

/** Whether at least half of the sample got a verdict. */
export function hasData(night: StoredNight): boolean {
  return gradedIn(night) > 0 && gradedIn(night) * 2 >= night.drawn;
}

export function isTooLow(counts: Counts, baseline: Baseline | null, floor: number | null): boolean {
  return !reachesBar(counts.passed, gradedIn(counts), alertLine(baseline, floor) ?? 0);
}

/** The rate under which a night is an alert. */
export function alertLine(baseline: Baseline | null, floor: number | null): number | null {
  return baseline ? Math.max(baseline.low, floor ?? 0) : floor;
}

function baselineOf(recent: StoredNight[], sampleSize: number): Baseline {
  const mean = sumBy(recent, rateOf) / recent.length;
  const variance = sumBy(recent, (night) => (rateOf(night) - mean) ** 2) / (recent.length - 1);
  // Perfect nights have no spread, and one failure after them is no drift. Two passes and two failures are added.
  const { passed, failed } = pooled(recent);
  const smoothed = rateOf({ passed: passed + 2, failed: failed + 2 });
  const deviation = Math.sqrt(Math.max(variance, (smoothed * (1 - smoothed)) / sampleSize));
  const reach = DEVIATIONS * deviation;
  return { nights: recent.length, mean, deviation, low: Math.max(0, mean - reach), high: Math.min(1, mean + reach) };
}

/** Ranked by failures beyond those expected: at the kind's own past rate or, for a new kind, at that of all traffic. */
function fallenKinds(night: StoredNight, recent: StoredNight[]): FallenKind[] {
  const usualRate = recent.length > 0 ? rateOf(pooled(recent)) : (night.min_pass_rate ?? 1);
  const excessOf = (kind: FallenKind): number => gradedIn(kind) * (kind.baseline_pass_rate ?? usualRate) - kind.passed;
  const pastKinds = recent.flatMap(({ kinds }) => kinds);
  const withRates = (kind: KindCount): FallenKind => {
    const past = pooled(pastKinds.filter(({ column, value }) => column === kind.column && value === kind.value));
    return { ...kind, pass_rate: rateOf(kind), baseline_pass_rate: gradedIn(past) > 0 ? rateOf(past) : null };
  };
  return night.kinds
    .filter(({ failed }) => failed > 0)
    .map(withRates)
    .filter((kind) => excessOf(kind) >= 0.5)
    .toSorted((a, b) => excessOf(b) - excessOf(a))
    .slice(0, MOST_FALLEN_KINDS);
}

function gradedIn({ passed, failed }: Counts): number {
  return passed + failed;
}

function rateOf(counts: Counts): number {
  return counts.passed / gradedIn(counts);
}

function pooled(all: Counts[]): Counts {
  return { passed: sumBy(all, ({ passed }) => passed), failed: sumBy(all, ({ failed }) => failed) };
}
