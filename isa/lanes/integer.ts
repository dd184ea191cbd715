import { countOnes, multiplyHigh, multiplyHighSigned, reverseBits } from '../bits.ts';
import { type Lanes, lanes, type Value, wordwise } from './value.ts';

// The primitives. Shifts take their count modulo 32.
export const add = wordwise('add', (a, b) => a + b);
export const sub = wordwise('sub', (a, b) => a - b);
export const mul = wordwise('mul', Math.imul);
export const mulHighU = wordwise('mulHighU', multiplyHigh);
export const mulHighS = wordwise('mulHighS', multiplyHighSigned);
export const and = wordwise('and', (a, b) => a & b);
export const or = wordwise('or', (a, b) => a | b);
export const xor = wordwise('xor', (a, b) => a ^ b);
export const not = wordwise('not', (a) => ~a);
export const shl = wordwise('shl', (a, b) => a << b);
export const shr = wordwise('shr', (a, b) => a >>> b);
export const sar = wordwise('sar', (a, b) => a >> b);
export const minS = wordwise('minS', (a, b) => Math.min(a, b));
export const maxS = wordwise('maxS', (a, b) => Math.max(a, b));
export const minU = wordwise('minU', (a, b) => (a >>> 0 < b >>> 0 ? a : b));
export const maxU = wordwise('maxU', (a, b) => (a >>> 0 > b >>> 0 ? a : b));
export const equal = wordwise('equal', (a, b) => (a === b ? -1 : 0));
export const lessS = wordwise('lessS', (a, b) => (a < b ? -1 : 0));
export const lessU = wordwise('lessU', (a, b) => (a >>> 0 < b >>> 0 ? -1 : 0));
/** Bit by bit: `b` where `a` has a one, and `c` elsewhere. */
export const select = wordwise('select', (a, b, c) => (a & b) | (~a & c));
export const popcount = wordwise('popcount', countOnes);
export const leadingZeros = wordwise('leadingZeros', Math.clz32);
export const reverse = wordwise('reverse', reverseBits);

/** `width` bits from `offset` on, zero-extended. */
export function field(a: Value, offset: number, width: number): Lanes {
  const shifted = offset === 0 ? lanes(a) : shr(a, offset);
  return offset + width >= 32 ? shifted : and(shifted, 2 ** width - 1);
}

export function signedField(a: Value, offset: number, width: number): Lanes {
  if (width === 32) return lanes(a);
  return sar(offset + width === 32 ? a : shl(a, 32 - offset - width), 32 - width);
}

/** Ones in the lowest `width` bits, modulo 32. */
export function lowMask(width: Value): Lanes {
  return sub(shl(1, width), 1);
}

/** Joins two zero-extended halves. */
export function packHalves(low: Value, high: Value): Lanes {
  return or(low, shl(high, 16));
}

export function clampS(a: Value, lowest: number, highest: number): Lanes {
  return minS(maxS(a, lowest), highest);
}

export function sum(terms: readonly Lanes[]): Lanes {
  return terms.reduce((total, term) => add(total, term));
}

export function absoluteDifference(a: Value, b: Value): Lanes {
  return sub(maxU(a, b), minU(a, b));
}

export function addSaturatingU(a: Value, b: Value): Lanes {
  return add(minU(a, not(b)), b);
}

export function subSaturatingU(a: Value, b: Value): Lanes {
  return sub(maxU(a, b), b);
}

/** The signed limit on the side of `a`'s sign where `overflow`'s sign bit is set. */
function saturateS(a: Value, overflow: Lanes, result: Lanes): Lanes {
  return select(sar(overflow, 31), xor(sar(a, 31), 0x7fffffff), result);
}

export function addSaturatingS(a: Value, b: Value): Lanes {
  const total = add(a, b);
  return saturateS(a, and(xor(a, total), xor(b, total)), total);
}

export function subSaturatingS(a: Value, b: Value): Lanes {
  const difference = sub(a, b);
  return saturateS(a, and(xor(a, b), xor(a, difference)), difference);
}

/** The sum and the carry out. Carries are truth values. */
export function addWithCarry(a: Value, b: Value, carry?: Lanes): [Lanes, Lanes] {
  const partial = add(a, b);
  if (!carry) return [partial, lessU(partial, a)];
  const total = sub(partial, carry);
  return [total, or(lessU(partial, a), and(carry, equal(total, 0)))];
}

export function subWithBorrow(a: Value, b: Value, borrow?: Lanes): [Lanes, Lanes] {
  if (!borrow) return [sub(a, b), lessU(a, b)];
  return [add(sub(a, b), borrow), or(lessU(a, b), and(borrow, equal(a, b)))];
}

/** The low word of `high:low` shifted right by `count` modulo 32. */
export function funnelRight(high: Value, low: Value, count: Value): Lanes {
  // Two shifts, because one of 32 would be one of 0.
  return or(shr(low, count), shl(shl(high, 1), not(count)));
}
