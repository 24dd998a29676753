import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import type { MonitorSettings } from '../../schemas/pipeline.ts';
import { contentHash } from '../hash.ts';

const DEFAULTS = { sample_rate: 0.02, min_cases: 50, max_cases: 1000 };

export type SampleSettings = Pick<MonitorSettings, keyof typeof DEFAULTS>;

/**
 * Draws a uniform sample from a stream of unknown length, holding at most twice the cap. Each item gets a seeded random
 * rank and the lowest ranks win, so a log that has grown, or a higher rate, mostly redraws what was paid for already.
 * Ranks go by position and not by content, or the copies of a common request would all be in or all be out.
 */
export class Sampler<T> {
  private offered = 0;
  private held: { rank: number; item: T }[] = [];
  private worstRank = Number.POSITIVE_INFINITY;
  private readonly random: { next(): number };
  private readonly cap: number;

  constructor(
    private readonly settings: SampleSettings,
    seed: string,
  ) {
    this.random = xoroshiro128plus(Number.parseInt(contentHash(seed).slice(0, 8), 16) | 0);
    this.cap = settings.max_cases ?? Math.max(DEFAULTS.max_cases, settings.min_cases ?? 0);
    // The generator's first values follow its seed too closely.
    for (let step = 0; step < 16; step += 1) this.random.next();
  }

  offer(item: T): void {
    this.offered += 1;
    const rank = this.random.next();
    if (rank >= this.worstRank) return;
    if (this.held.push({ rank, item }) < 2 * this.cap) return;
    this.keepBest(this.cap);
    this.worstRank = this.held.at(-1)?.rank ?? this.worstRank;
  }

  /** In random order, so that the part of it that a budget allows is a fair sample too. */
  draw(): T[] {
    const { sample_rate: rate = DEFAULTS.sample_rate, min_cases: floor = DEFAULTS.min_cases } = this.settings;
    this.keepBest(Math.min(this.cap, Math.max(floor, Math.round(rate * this.offered))));
    return this.held.map(({ item }) => item);
  }

  private keepBest(size: number): void {
    this.held = this.held.sort((a, b) => a.rank - b.rank).slice(0, size);
  }
}
