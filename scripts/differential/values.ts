// The types that kernels use, and values of them that tend to find bugs.
import { Random } from './random.ts';

export const INTEGERS = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64'];
export const FLOATS = ['f16', 'f32', 'f64'];
export const SCALARS = [...INTEGERS, ...FLOATS];
export const VECTORS = ['f16x2', 'f16x4', 'f32x2', 'f32x4', 'u16x2', 'i16x2', 'u8x4', 'u32x2'];

/** A wave and a half. */
export const THREADS = 96;
/** Input values of each type. */
export const POOL = 256;

const FRACTION_BITS: Readonly<Record<string, number>> = { f16: 10, f32: 23, f64: 52 };

export const elementOf = (type: string): string => type.split('x')[0];
export const lengthOf = (type: string): number => Number(type.split('x')[1] ?? 1);
export const bitsOf = (type: string): number => Number(elementOf(type).slice(1));
export const isFloat = (type: string): boolean => type.startsWith('f');

export function integerBits(random: Random, width: number): bigint {
  const sign = random.chance(0.3) ? -1n : 1n;
  const magnitude = random.choose([
    [3, () => random.bits(width)],
    [3, () => random.bits(1 + random.below(width))],
    [2, () => BigInt(random.below(17))],
    [2, () => (1n << BigInt(random.below(width + 1))) + BigInt(random.below(3) - 1)],
  ]);
  return BigInt.asUintN(width, sign * magnitude);
}

/** Mostly near 1, so that results stay finite. NaNs are quiet. */
export function floatBits(random: Random, type: string): bigint {
  const fractionBits = FRACTION_BITS[type];
  const top = 2 ** (bitsOf(type) - 1 - fractionBits) - 1;
  const bias = top >> 1;
  const any = (): bigint => random.bits(fractionBits);
  const short = (): bigint => random.bits(3) << BigInt(fractionBits - 3);
  const ones = (1n << BigInt(fractionBits)) - 1n;
  const [exponent, fraction] = random.choose<[number, bigint]>([
    [20, () => [bias - 4 + random.below(10), any()]],
    [8, () => [bias - 2 + random.below(8), short()]],
    [4, () => [Math.min(bias + random.below(66), top - 1), any()]],
    [4, () => [random.below(top), any()]],
    [2, () => [random.below(2), any() >> BigInt(random.below(fractionBits))]],
    [2, () => [random.pick([0, bias - 1, bias, top - 1]), random.pick([0n, 1n, ones])]],
    [1, () => [0, 0n]],
    [1, () => [top, random.pick([0n, ones])]],
  ]);
  const signAndExponent = random.below(2) * (top + 1) + exponent;
  return (BigInt(signAndExponent) << BigInt(fractionBits)) | fraction;
}

export const INPUTS_DECLARATION = `struct Inputs { ${SCALARS.map(
  (type) => `${type} ${type}s[${POOL}];`,
).join(' ')} };`;

/** The contents of `Inputs`, the same for every kernel. */
export function inputBytes(): Uint8Array {
  const random = new Random(0);
  const bytes: number[] = [];
  for (const type of SCALARS) {
    for (let index = 0; index < POOL; index++) {
      const value = isFloat(type) ? floatBits(random, type) : integerBits(random, bitsOf(type));
      for (let bit = 0; bit < bitsOf(type); bit += 8) {
        bytes.push(Number((value >> BigInt(bit)) & 0xffn));
      }
    }
  }
  return Uint8Array.from(bytes);
}
