/**
 * A wave's memory operations of one kind that may still be in flight, in order of completion.
 * Each is a pair of numbers in a ring: the cycle at which it completes, and its step's index.
 */
export class WaitCounter {
  private readonly ring: number[] = [];
  private added = 0;
  /** When all of them have completed. */
  emptyAt = 0;

  /** `most` is the most that can be in flight, and one less than a power of two. */
  constructor(private readonly most: number) {}

  reset(): void {
    this.added = 0;
    this.emptyAt = 0;
  }

  add(stepIndex: number, now: number, doneAt: number): void {
    const { ring } = this;
    if (this.emptyAt <= now) this.added = 0;
    let at = this.added++;
    if (doneAt >= this.emptyAt) this.emptyAt = doneAt;
    else {
      // Scalar loads can overtake each other and LDS.
      const earliest = Math.max(0, at - this.most);
      for (; at > earliest && ring[this.placeOf(at - 1)] > doneAt; at--) {
        ring[this.placeOf(at)] = ring[this.placeOf(at - 1)];
        ring[this.placeOf(at) + 1] = ring[this.placeOf(at - 1) + 1];
      }
    }
    ring[this.placeOf(at)] = doneAt;
    ring[this.placeOf(at) + 1] = stepIndex;
  }

  /** The cycle from which at most `allowed` are in flight. */
  fallsTo(allowed: number): number {
    if (allowed === 0) return this.emptyAt;
    if (allowed >= this.added || allowed >= this.most) return 0;
    return this.ring[this.placeOf(this.added - allowed - 1)];
  }

  /** The index of the step whose completion brings that about. */
  awaited(allowed: number): number {
    return this.ring[this.placeOf(this.added - allowed - 1) + 1];
  }

  inFlightAt(cycle: number): number {
    let count = 0;
    while (this.fallsTo(count) > cycle) count++;
    return count;
  }

  private placeOf(operation: number): number {
    return 2 * (operation & this.most);
  }
}
