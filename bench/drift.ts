// The alert rates in docs/production.md:  npx jiti bench/drift.ts
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { addDays } from '../lib/monitor/dates.ts';
import { judgeNights } from '../lib/monitor/drift.ts';
import type { StoredNight } from '../schemas/night.ts';

const HISTORIES = 5000;
const STEADY_NIGHTS = 28;
const USUAL_RATE = 0.95;
const random = xoroshiro128plus(1);

function nightOf(at: number, size: number, rate: number): StoredNight {
  const passed = Array.from({ length: size }).filter(() => (random.next() >>> 0) / 2 ** 32 < rate).length;
  const about = { pipeline: '', simulated: true, run_id: null, rubric: '', window: 14, min_pass_rate: null };
  const traffic = { records: size, skipped: 0, problems: [], drawn: size, sampled: size, kinds: [] };
  return { ...about, ...traffic, date: addDays('2027-01-01', at), passed, failed: size - passed, errors: 0 };
}

/** How often the night after four steady weeks alerts. */
function alertShare(size: number, fall: number): number {
  const endings = Array.from({ length: HISTORIES }, () => {
    const steady = Array.from({ length: STEADY_NIGHTS }, (_, at) => nightOf(at, size, USUAL_RATE));
    return judgeNights([...steady, nightOf(STEADY_NIGHTS, size, USUAL_RATE - fall)]).at(-1)?.status;
  });
  return endings.filter((status) => status === 'alert').length / HISTORIES;
}

for (const size of [50, 200, 1000]) {
  const [steady, fivePoints, tenPoints] = [0, 0.05, 0.1].map((fall) => alertShare(size, fall));
  console.log(JSON.stringify({ size, steady, fivePoints, tenPoints }));
}
