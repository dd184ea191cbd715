// Sets of lanes, as two signed 32-bit words.

export function hasLane(low: number, high: number, lane: number): boolean {
  return (((lane < 32 ? low : high) >> lane) & 1) !== 0;
}

/** The set must not be empty. */
export function firstLane(low: number, high: number): number {
  return low !== 0 ? 31 - Math.clz32(low & -low) : 63 - Math.clz32(high & -high);
}
