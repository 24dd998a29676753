import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { acceptLevel } from '../../lib/monitor/accept.ts';
import { addDays, dayBefore } from '../../lib/monitor/dates.ts';
import { judgeNights } from '../../lib/monitor/drift.ts';
import { listHistories, readNights, saveNight } from '../../lib/monitor/nights.ts';
import { Sampler } from '../../lib/monitor/sample.ts';
import { FolderStore } from '../../lib/store/folder-store.ts';
import { folderWith } from '../support/folder.ts';

/** A night of 100 samples for each entry: its passes, or its fields. */
const nights = (...all) =>
  all.flat().map((one, at) => {
    const { passed, ...more } = typeof one === 'number' ? { passed: one } : one;
    const counts = { passed, failed: 100 - passed, errors: 0, drawn: 100, sampled: 100, kinds: [] };
    return {
      pipeline: 'p',
      simulated: false,
      date: addDays('2027-01-01', at),
      rubric: 'r',
      window: 14,
      min_pass_rate: null,
      ...counts,
      ...more,
    };
  });
const times = (length, one) => Array(length).fill(one);
const statuses = (...all) => judgeNights(nights(...all)).map(({ status }) => status);
const week = times(7, 95);

describe('drift', () => {
  test('seven nights warm up, however bad the seventh', () => {
    expect(statuses(times(6, 95), 10, 95)).toEqual([...times(7, 'warming_up'), 'ok']);
  });

  test('the band is two standard deviations of the recent nights', () => {
    const past = [80, 90, 100, 80, 90, 100, 90];
    const { baseline } = judgeNights(nights(past, 74)).at(-1);
    expect(baseline.mean).toBeCloseTo(0.9, 12);
    expect(baseline.low).toBeCloseTo(0.9 - 2 * Math.sqrt(0.04 / 6), 12);
    expect([statuses(past, 74)[7], statuses(past, 73)[7]]).toEqual(['ok', 'alert']);
  });

  test('one failure after perfect nights is no alert, and two in a hundred are', () => {
    expect(statuses(times(7, 100), 99)[7]).toBe('ok');
    expect(statuses(times(7, 100), 98)[7]).toBe('alert');
  });

  test('a lasting fall alerts every night', () => {
    expect(statuses(week, times(30, 80)).slice(7)).toEqual(times(30, 'alert'));
  });

  test('only the latest nights make the baseline', () => {
    expect(judgeNights(nights(times(7, 60), times(15, 95))).at(-1).baseline).toMatchObject({
      nights: 14,
      mean: expect.closeTo(0.95, 9),
    });
  });

  test('a new rubric starts a new baseline, and going back finds the old one', () => {
    expect(statuses(week, { passed: 50, rubric: 'new' }, 50).slice(7)).toEqual(['warming_up', 'alert']);
  });

  test('an empty or mostly ungraded night is no data, and stays out of the baseline', () => {
    const judged = judgeNights(
      nights(week, { passed: 0, failed: 0, drawn: 0 }, { passed: 9, failed: 40, errors: 51 }, 95),
    );
    expect(judged.slice(7).map(({ status }) => status)).toEqual(['no_data', 'no_data', 'ok']);
    expect(judged.at(-1).baseline.nights).toBe(7);
  });

  test('a fixed floor alerts while warming up, and catches a slide that the band follows', () => {
    expect(statuses({ passed: 89, min_pass_rate: 0.9 }, { passed: 90, min_pass_rate: 0.9 })).toEqual([
      'alert',
      'warming_up',
    ]);
    const slide = Array.from({ length: 60 }, (_, at) => 90 - Math.floor(at / 4));
    expect(statuses(slide)).not.toContain('alert');
    expect(statuses(slide.map((passed) => ({ passed, min_pass_rate: 0.8 }))).at(-1)).toBe('alert');
  });

  test('an alert names the kinds that fell or are new, and not one that was always poor', () => {
    const kinds = (counts) =>
      Object.entries(counts).map(([value, [passed, failed]]) => ({ column: 'type', value, passed, failed }));
    const usual = { passed: 95, kinds: kinds({ easy: [90, 0], hard: [5, 5] }) };
    const tonight = { passed: 70, kinds: kinds({ easy: [65, 5], hard: [5, 5], thread: [0, 20] }) };
    expect(judgeNights(nights(times(7, usual), tonight)).at(-1).fell).toMatchObject([
      { value: 'thread', baseline_pass_rate: null },
      { value: 'easy', baseline_pass_rate: 1 },
    ]);
  });

  test('later nights change no earlier status, and a night at or above the mean never alerts', () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: 0, max: 100 }), { minLength: 9, maxLength: 30 }), (passes) => {
        const judged = judgeNights(nights(passes).reverse());
        expect(judged.slice(0, -1)).toEqual(judgeNights(nights(passes.slice(0, -1))));
        for (const { status, pass_rate, baseline } of judged.slice(7))
          if (pass_rate >= baseline.mean) expect(status).toBe('ok');
      }),
      { seed: 6 },
    );
  });
});

describe('the stored nights', () => {
  const real = { pipeline: 'p', simulated: false };
  async function storeWith(all) {
    const store = new FolderStore(folderWith());
    for (const night of all) await saveNight(store, night);
    return store;
  }

  test('a rerun replaces its night, and simulated nights and other pipelines are kept apart', async () => {
    const others = [{ simulated: true }, { pipeline: 'P' }, { pipeline: '../p' }].flatMap((one) =>
      nights({ passed: 1, ...one }),
    );
    const store = await storeWith([...nights(50), ...nights(60), ...others]);
    expect(await readNights(store, real)).toMatchObject([{ passed: 60 }]);
    expect(await listHistories(store)).toHaveLength(4);
  });

  test('accepting a level makes its nights the baseline, and a further fall still alerts', async () => {
    const all = nights(week, times(7, 80), 80, 60);
    const store = await storeWith(all.slice(0, 14));
    expect(await acceptLevel(store, real)).toEqual({ since: '2027-01-08', through: '2027-01-14', nights: 7 });
    await expect(acceptLevel(store, real)).rejects.toThrow('no level to accept');
    for (const night of all.slice(14)) await saveNight(store, night);
    expect((await readNights(store, real)).slice(13)).toMatchObject([
      { status: 'alert', accepted: true },
      { status: 'ok', baseline: { nights: 7, mean: expect.closeTo(0.8, 9) } },
      { status: 'alert', accepted: false },
    ]);
  });
});

describe('the sample', () => {
  function draw(size, settings, seed = '2027-01-01') {
    const sampler = new Sampler(settings, seed);
    for (let item = 0; item < size; item += 1) sampler.offer(item);
    return sampler.draw();
  }

  test('is the rate of the traffic, within the floor and the cap, and the same every time', () => {
    const size = fc.integer({ min: 1, max: 200 });
    fc.assert(
      fc.property(
        fc.nat(3000),
        fc.integer({ min: 1, max: 100 }),
        size,
        size,
        (records, share, min_cases, max_cases) => {
          const settings = { sample_rate: share / 100, min_cases, max_cases };
          const sample = draw(records, settings);
          expect(new Set(sample).size).toBe(
            Math.min(records, max_cases, Math.max(min_cases, Math.round((share / 100) * records))),
          );
          expect(draw(records, { sample_rate: 1, max_cases: 5000 }).slice(0, sample.length)).toEqual(sample);
        },
      ),
      { seed: 6 },
    );
  });

  test('gives every part of the day the same chance', () => {
    const picks = times(20, 0);
    for (let day = 0; day < 2000; day += 1)
      for (const item of draw(20, { min_cases: 2, max_cases: 2 }, addDays('2027-01-01', day))) picks[item] += 1;
    // The 99.9th percentile of chi-squared with 19 degrees of freedom.
    expect(picks.reduce((sum, seen) => sum + (seen - 200) ** 2 / 200, 0)).toBeLessThan(43.8);
  });
});

test("a night's date is the day before its time, in the schedule's zone", () => {
  const moment = new Date('2027-03-01T02:00:00Z');
  expect([dayBefore(moment), dayBefore(moment, 'America/Los_Angeles')]).toEqual(['2027-02-28', '2027-02-27']);
});
