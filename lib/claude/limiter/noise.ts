/** How many recent calls the share of 429s is taken over. */
const MEMORY = 200;

/** A higher share than this is a limit, whatever else it looks like. */
const LOUDEST = 0.4;

const CUTS_IN_VAIN = 5;

/** A cut that is followed by this many calls without another did its job. */
const CALLS_THAT_CLEAR = 80;

/** A row of cuts, close together. */
interface Slide {
  highestRate: number;
  cuts: number;
  calls: number;
  throttles: number;
}

/** Learns the share of 429s that slowing down does not cure, as from a flaky gateway. Heeding those would stall a run. */
export class Noise {
  private share = 0;
  private readonly recent = { calls: 0, throttles: 0 };
  private callsSinceCut = 0;
  private slide: Slide | undefined;

  sent(): void {
    const { recent, slide } = this;
    recent.calls += 1 - recent.calls / MEMORY;
    recent.throttles -= recent.throttles / MEMORY;
    this.callsSinceCut += 1;
    if (slide) slide.calls += 1;
    if (this.callsSinceCut > MEMORY && recent.throttles < (this.share * recent.calls) / 4) this.share = 0;
  }

  forget(): void {
    this.share = 0;
    this.slide = undefined;
  }

  /** Notes a 429, and says whether it is no more than the usual. */
  explains(): boolean {
    this.recent.throttles += 1;
    if (this.slide) this.slide.throttles += 1;
    const expected = this.share * this.recent.calls;
    return this.recent.throttles <= expected + 4 * Math.sqrt(expected);
  }

  /** Notes a cut from one rate to another, and says whether it ends a row that halved the pace and cured nothing. */
  isInVain(from: number, to: number): boolean {
    const { slide, callsSinceCut } = this;
    this.callsSinceCut = 0;
    // So steep a fall means a limit far below the pace.
    if (!slide || callsSinceCut > CALLS_THAT_CLEAR || to < from / 4) {
      this.slide = { highestRate: to, cuts: 0, calls: 0, throttles: 0 };
      return false;
    }
    slide.cuts += 1;
    slide.highestRate = Math.max(slide.highestRate, to);
    if (slide.cuts < CUTS_IN_VAIN || to > slide.highestRate / 2) return false;

    const share = slide.throttles / slide.calls;
    this.slide = undefined;
    this.share = share > LOUDEST ? 0 : share;
    return this.share > 0;
  }
}
