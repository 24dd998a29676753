/** Times an application as if it had called the API itself: each wait for evalpipe counts as its reply's latency. */
export class Stopwatch {
  /** The longest chain of calls so far in which each was made after the one before had ended. */
  private chainMs = 0;
  private waitedMs = 0;
  private waiting = 0;
  private waitingSince = 0;

  /** Returns the function that ends the wait. */
  startWait(): (latencyMs: number) => void {
    const { chainMs } = this;
    if (this.waiting++ === 0) this.waitingSince = performance.now();
    return (latencyMs) => {
      this.chainMs = Math.max(this.chainMs, chainMs + latencyMs);
      if (--this.waiting === 0) this.waitedMs += performance.now() - this.waitingSince;
    };
  }

  latencyMs(durationMs: number): number {
    return Math.max(0, durationMs - this.waitedMs) + this.chainMs;
  }
}
