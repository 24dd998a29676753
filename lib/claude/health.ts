/** Fewer failing calls than this, after others succeeded, are more likely bad requests than a service that is down. */
const CALLS_THAT_SHOW_AN_OUTAGE = 8;

/** Tells a call that keeps failing from a model that is down. */
export class Health {
  private started = 0;
  private latestSuccess = 0;
  private downSince: number | undefined;

  /** Numbers a call when it is first sent. */
  start(): number {
    return ++this.started;
  }

  succeeded(call: number): void {
    this.latestSuccess = Math.max(this.latestSuccess, call);
    this.downSince = undefined;
  }

  /** Whether a call that has run out of tries is only one of many: none sent since has succeeded. */
  isOutage(call: number): boolean {
    if (call < this.latestSuccess) return false;
    return this.latestSuccess === 0 || this.started - this.latestSuccess >= CALLS_THAT_SHOW_AN_OUTAGE;
  }

  /** Notes that it is down, and returns for how long it has been. */
  downForMs(firstFailureAt: number): number {
    this.downSince ??= firstFailureAt;
    return performance.now() - this.downSince;
  }
}
