import type { Step } from '../../execute/contract.ts';

/** A wave's latest memory operations of one kind, in order of completion. */
export class WaitCounter {
  private readonly doneAt: number[] = [];
  private readonly steps: Step[] = [];
  private added = 0;

  /** `most` is the most that can be in flight, and one less than a power of two. */
  constructor(private readonly most: number) {}

  reset(): void {
    this.added = 0;
  }

  add(step: Step, cycle: number): void {
    const { doneAt, steps, most } = this;
    const earliest = Math.max(0, this.added - most);
    let at = this.added++;
    // Scalar loads can overtake each other and LDS.
    for (; at > earliest && doneAt[(at - 1) & most] > cycle; at--) {
      doneAt[at & most] = doneAt[(at - 1) & most];
      steps[at & most] = steps[(at - 1) & most];
    }
    doneAt[at & most] = cycle;
    steps[at & most] = step;
  }

  /** The cycle from which at most `allowed` are in flight. */
  fallsTo(allowed: number): number {
    if (allowed >= this.added || allowed >= this.most) return 0;
    return this.doneAt[(this.added - allowed - 1) & this.most];
  }

  /** The instruction whose completion brings that about. */
  awaited(allowed: number): Step {
    return this.steps[(this.added - allowed - 1) & this.most];
  }

  inFlightAt(cycle: number): number {
    let count = 0;
    while (this.fallsTo(count) > cycle) count++;
    return count;
  }
}
