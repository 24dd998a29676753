/** A token bucket. A take may overdraw it, so one request larger than the bucket still goes, and later ones wait. */
export class Bucket {
  private updatedAt: number;

  constructor(
    public perMs: number,
    public capacity: number,
    private level: number,
    now: number,
  ) {
    this.updatedAt = now;
  }

  levelAt(now: number): number {
    return Math.min(this.capacity, this.level + (now - this.updatedAt) * this.perMs);
  }

  waitMs(amount: number, now: number): number {
    return Math.max(0, (Math.min(amount, this.capacity) - this.levelAt(now)) / this.perMs);
  }

  take(amount: number, now: number): void {
    this.set(this.levelAt(now) - amount, now);
  }

  set(level: number, now: number): void {
    this.level = level;
    this.updatedAt = now;
  }
}
