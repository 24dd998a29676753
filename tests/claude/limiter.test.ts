import { expect, onTestFinished, test, vi } from 'vitest';
import { Lane } from '../../lib/claude/limiter/lane.ts';
import { RateLimits } from '../../lib/simulator/rate-limits.ts';
import { seeded } from '../support/random.ts';

const TICK_MS = 10;

/** Sends calls to the simulator's token buckets on a virtual clock, so this measures decisions and not the machine. */
function send({
  calls,
  limits,
  latencyMs = 800,
  input = 500,
  output = 200,
  workers = 1,
  rival = 0,
  stray = 0,
  shares = Array(workers).fill(1 / workers),
}) {
  let now = 0;
  vi.stubGlobal('performance', { now: () => now });
  onTestFinished(() => vi.unstubAllGlobals());
  const random = seeded(1);
  const server = new RateLimits(() => limits);
  const lanes = shares.map((share) => ({ lane: new Lane(0), waiting: calls * share }));
  const events = new Map();
  const after = (ms, event) => {
    const at = now + Math.ceil(ms / TICK_MS) * TICK_MS;
    events.set(at, [...(events.get(at) ?? []), event]);
  };
  let done = 0;
  let throttled = 0;

  function call(worker) {
    worker.waiting -= 1;
    const ticket = worker.lane.send(input * 1.2, now);
    const isStray = random() < stray;
    const retryAfterMs = isStray ? 1000 : Math.ceil(server.admit('m', input) / 1000) * 1000;
    const headers = new Map(Object.entries(server.headers('m')));
    if (retryAfterMs > 0) {
      throttled += isStray ? 0 : 1;
      after(30, () => worker.lane.settle(ticket, { diagnosis: { kind: 'throttled', headers, retryAfterMs } }, now));
      return after(30 + retryAfterMs, () => worker.waiting++);
    }
    const tokens = { input, output: output * (0.5 + random()), cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
    after(latencyMs * (0.5 + random()), () => {
      server.chargeOutput('m', tokens.output);
      worker.lane.settle(ticket, { headers, tokens }, now);
      done += 1;
    });
  }

  for (; done < calls && now < 3_600_000; now += TICK_MS) {
    for (const event of events.get(now) ?? []) event();
    if (random() < (rival * TICK_MS) / 60_000) server.admit('m', input);
    for (const worker of lanes) while (worker.waiting > 0 && worker.lane.waitMs(input * 1.2, now) <= 0) call(worker);
  }
  return { perMinute: done / (now / 60_000), throttled: throttled / (calls + throttled) };
}

const each = { burstSeconds: 1 };

test.for([
  ['50 requests a minute', 50, { calls: 600, limits: { requests: 50, ...each } }],
  ['50 a minute, in bursts', 50, { calls: 600, limits: { requests: 50 } }],
  ['1,000 a minute', 1000, { calls: 4000, limits: { requests: 1000, ...each } }],
  ['4,000 a minute', 4000, { calls: 8000, limits: { requests: 4000, ...each } }],
  ['4,000 a minute, in bursts', 4000, { calls: 8000, limits: { requests: 4000 } }],
  ['4,000 a minute of 20 s calls', 4000, { calls: 40_000, latencyMs: 20_000, limits: { requests: 4000, ...each } }],
  ['an input limit', 400, { calls: 3000, limits: { requests: 4000, inputTokens: 200_000 } }],
  ['an input limit, each second', 400, { calls: 3000, limits: { requests: 4000, inputTokens: 200_000, ...each } }],
  ['an output limit', 400, { calls: 3000, limits: { requests: 4000, outputTokens: 80_000 } }],
  ['an output limit, each second', 400, { calls: 3000, limits: { requests: 4000, outputTokens: 80_000, ...each } }],
  [
    'an output limit and 20 s calls',
    400,
    { calls: 6000, latencyMs: 20_000, limits: { requests: 4000, outputTokens: 80_000 } },
  ],
  ['no headers, 50 a minute', 50, { calls: 1500, limits: { requests: 50, hideHeaders: true, ...each } }],
  ['no headers, 2,000 a minute', 2000, { calls: 10_000, limits: { requests: 2000, hideHeaders: true, ...each } }],
  ['no headers, in bursts', 2000, { calls: 15_000, limits: { requests: 2000, hideHeaders: true } }],
  ['a client that takes half', 1000, { calls: 6000, rival: 1000, limits: { requests: 2000 } }],
  ['a client that takes half, each second', 1000, { calls: 6000, rival: 1000, limits: { requests: 2000, ...each } }],
])('holds nine tenths of the limit, with under one call in fifty answered 429: %s', ([, limit, scenario]) => {
  const { perMinute, throttled } = send(scenario);
  expect(perMinute / limit).toBeGreaterThan(0.9);
  expect(throttled).toBeLessThan(0.02);
});

// Each worker here has a fixed share of the calls, so the slowest one ends the run alone.
test.for([
  ['four workers', 2000, { calls: 10_000, workers: 4, limits: { requests: 2000 } }],
  ['four workers, each second', 2000, { calls: 10_000, workers: 4, limits: { requests: 2000, ...each } }],
  ['stray 429s that are no limit', 1900, { calls: 6000, stray: 0.05, limits: { requests: 2000, ...each } }],
  ['twelve workers', 4000, { calls: 24_000, workers: 12, limits: { requests: 4000, ...each } }],
  [
    'two workers, no headers',
    2000,
    { calls: 12_000, workers: 2, limits: { requests: 2000, hideHeaders: true, ...each } },
  ],
  ['two workers, an output limit', 400, { calls: 4000, workers: 2, limits: { requests: 4000, outputTokens: 80_000 } }],
  ['a fifth of calls stray', 1600, { calls: 6000, stray: 0.2, limits: { requests: 2000, ...each } }],
  ['a fifth stray, no headers', 1000, { calls: 3000, stray: 0.2, limits: {} }],
  ['stray 429s and no headers', 1000, { calls: 6000, stray: 0.05, limits: {} }],
])('neither stalls nor storms: %s', ([, limit, scenario]) => {
  const { perMinute, throttled } = send(scenario);
  expect(perMinute / limit).toBeGreaterThan(0.7);
  expect(throttled).toBeLessThan(0.05);
});

test.for([
  [
    'two workers with uneven work',
    6000,
    { calls: 3000, shares: [0.75, 0.25], latencyMs: 500, limits: { requests: 6000, ...each } },
  ],
  [
    'four workers with uneven work',
    6000,
    { calls: 4000, shares: [0.5, 0.25, 0.125, 0.125], latencyMs: 500, limits: { requests: 6000, ...each } },
  ],
  [
    'four workers with slow calls',
    4000,
    { calls: 40_000, shares: [0.5, 0.25, 0.125, 0.125], latencyMs: 20_000, limits: { requests: 4000, ...each } },
  ],
  [
    'four workers on an input limit',
    400,
    { calls: 2000, shares: [0.5, 0.25, 0.125, 0.125], limits: { requests: 4000, inputTokens: 200_000, ...each } },
    0.07,
  ],
])('a worker takes up the share of those that have finished: %s', ([, limit, scenario, most429s = 0.02]) => {
  const { perMinute, throttled } = send(scenario);
  expect(perMinute / limit).toBeGreaterThan(0.85);
  expect(throttled).toBeLessThan(most429s);
});
