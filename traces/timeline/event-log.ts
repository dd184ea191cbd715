// The events of all waves in the order that they came, in columns that are allocated once.
// A growing list for each wave would leave several times its size as garbage.

/** Holds spans, or accesses. An `owner` is a number that stands for a wave. */
export class EventLog {
  private length = 0;
  private readonly owner: Uint32Array;
  private readonly kind: Uint8Array;
  private readonly pc: Uint32Array;
  private readonly end: Float64Array;
  private readonly detail: Float64Array;

  constructor(capacity: number) {
    this.owner = new Uint32Array(capacity);
    this.kind = new Uint8Array(capacity);
    this.pc = new Uint32Array(capacity);
    this.end = new Float64Array(capacity);
    this.detail = new Float64Array(capacity);
  }

  add(owner: number, kind: number, pc: number, end: number, detail: number): void {
    const at = this.length++;
    this.owner[at] = owner;
    this.kind[at] = kind;
    this.pc[at] = pc;
    this.end[at] = end;
    this.detail[at] = detail;
  }

  keep(isKept: (owner: number) => boolean): void {
    const { length, owner, kind, pc, end, detail } = this;
    this.length = 0;
    for (let at = 0; at < length; at++) {
      if (isKept(owner[at])) this.add(owner[at], kind[at], pc[at], end[at], detail[at]);
    }
  }

  /** Each owner's events together, from the index that `firsts` gives for it. */
  gather<Details extends Int32Array | Float64Array>(
    firsts: ReadonlyMap<number, number>,
    Details: new (length: number) => Details,
  ): { kind: Uint8Array; pc: Uint32Array; end: Float64Array; detail: Details } {
    const { length } = this;
    const next = new Map(firsts);
    const kind = new Uint8Array(length);
    const pc = new Uint32Array(length);
    const end = new Float64Array(length);
    const detail = new Details(length);
    for (let at = 0; at < length; at++) {
      const to = next.get(this.owner[at]) as number;
      next.set(this.owner[at], to + 1);
      kind[to] = this.kind[at];
      pc[to] = this.pc[at];
      end[to] = this.end[at];
      detail[to] = this.detail[at];
    }
    return { kind, pc, end, detail };
  }
}
