// Bit tricks on one 32-bit word.

export function countOnes(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The position of the lowest one, or -1 if there is none. */
export function lowestOne(word: number): number {
  return 31 - Math.clz32(word & -word);
}

/** The same for a 64-bit mask. */
export function lowestOneOfPair(low: number, high: number): number {
  if (low !== 0) return lowestOne(low);
  return high === 0 ? -1 : 32 + lowestOne(high);
}

/** Whether a 64-bit mask has bit `index` set. */
export function hasBit(low: number, high: number, index: number): boolean {
  return (((index < 32 ? low : high) >>> index) & 1) !== 0;
}

export function reverseBits(word: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((word >>> bit) & 1);
  return reversed;
}

/** The high word of an unsigned product. */
export function multiplyHigh(a: number, b: number): number {
  const byLowHalf = (a >>> 0) * (b & 0xffff);
  const byHighHalf = (a >>> 0) * (b >>> 16);
  return Math.floor((byHighHalf + Math.floor(byLowHalf / 0x10000)) / 0x10000) | 0;
}

export function multiplyHighSigned(a: number, b: number): number {
  return (multiplyHigh(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0)) | 0;
}
