/** A 32-bit value in each of 64 lanes, as a node of an expression that a back end evaluates. */
export interface Lanes {
  readonly op: string;
  readonly args: readonly Lanes[];
}
