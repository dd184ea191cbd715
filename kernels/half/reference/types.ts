import { bitsOfValue, valueOfBits } from './rounding.ts';

/** Checks one argument of a call from JavaScript, which no compiler has seen. */
export type Check<T> = (value: T, callee: string, argument: string) => void;

function describe(value: unknown): string {
  if (value instanceof Half) return 'a Half';
  if (value instanceof Half2) return 'a Half2';
  if (value === null || value === undefined) return String(value);
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return 'a buffer';
  if (Array.isArray(value)) return 'an array';
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

function typed<T>(wanted: string, accepts: (value: T) => boolean): Check<T> {
  return (value, callee, argument) => {
    if (accepts(value)) return;
    throw new TypeError(
      `${callee}: argument ${argument} must be ${wanted}, not ${describe(value)}`,
    );
  };
}

export const checkHalf = typed<Half>('a Half', (value) => value instanceof Half);
export const checkHalf2 = typed<Half2>('a Half2', (value) => value instanceof Half2);
export const checkFloat = typed<number>('a number', (value) => typeof value === 'number');
export const checkFloat2 = typed<Float2>(
  'an { x, y } of numbers',
  (value) => typeof value?.x === 'number' && typeof value.y === 'number',
);

export interface IntegerType<T extends number | bigint> {
  readonly min: T;
  readonly max: T;
  /** What a NaN converts to. */
  readonly nan: T;
  readonly from: (whole: number) => T;
  readonly check: Check<T>;
}

function integerType<T extends number | bigint>(
  from: (whole: number) => T,
  min: T,
  max: T,
  nan: T,
): IntegerType<T> {
  const checkType = typed<T>(`a ${typeof min}`, (value) => typeof value === typeof min);
  const check: Check<T> = (value, callee, argument) => {
    checkType(value, callee, argument);
    if (Number.isInteger(Number(value)) && value >= min && value <= max) return;
    const wanted = `a whole number from ${min} to ${max}`;
    throw new RangeError(`${callee}: argument ${argument} must be ${wanted}, not ${value}`);
  };
  return { min, max, nan, from, check };
}

const withoutNegativeZero = (whole: number): number => whole + 0;

export const SHORT = integerType(withoutNegativeZero, -(2 ** 15), 2 ** 15 - 1, 0);
export const USHORT = integerType(withoutNegativeZero, 0, 2 ** 16 - 1, 0);
export const INT = integerType(withoutNegativeZero, -(2 ** 31), 2 ** 31 - 1, 0);
export const UINT = integerType(withoutNegativeZero, 0, 2 ** 32 - 1, 0);
export const LL = integerType<bigint>(BigInt, -(2n ** 63n), 2n ** 63n - 1n, -(2n ** 63n));
export const ULL = integerType<bigint>(BigInt, 0n, 2n ** 64n - 1n, 2n ** 63n);

/** Two floats, as CUDA's `float2`. */
export interface Float2 {
  readonly x: number;
  readonly y: number;
}

/** An immutable IEEE binary16 number. */
export class Half {
  // A private member makes the type nominal: no object that merely looks alike will pass.
  declare private readonly half: never;
  readonly value: number;

  private constructor(
    /** As an element of a `Uint16Array`. */
    readonly bits: number,
  ) {
    this.value = valueOfBits(bits);
    Object.freeze(this);
  }

  /** The half nearest to a number, ties to even. */
  static from(value: number): Half {
    checkFloat(value, 'Half.from', 'value');
    return new Half(bitsOfValue(value));
  }

  static fromBits(bits: number): Half {
    USHORT.check(bits, 'Half.fromBits', 'bits');
    return new Half(bits);
  }

  toString(): string {
    return String(this.value);
  }
}

/** Two halves in 32 bits. */
export class Half2 {
  declare private readonly half2: never;
  /** The low half, which comes first in memory. */
  readonly x: Half;
  /** The high half. */
  readonly y: Half;

  private constructor(
    /** As an element of a `Uint32Array`. */
    readonly bits: number,
  ) {
    this.x = Half.fromBits(bits & 0xffff);
    this.y = Half.fromBits(bits >>> 16);
    Object.freeze(this);
  }

  /** The halves nearest to two numbers, ties to even. */
  static from(x: number, y: number): Half2 {
    checkFloat(x, 'Half2.from', 'x');
    checkFloat(y, 'Half2.from', 'y');
    return new Half2(bitsOfValue(y) * 0x10000 + bitsOfValue(x));
  }

  static fromBits(bits: number): Half2 {
    UINT.check(bits, 'Half2.fromBits', 'bits');
    return new Half2(bits);
  }

  toString(): string {
    return `(${this.x}, ${this.y})`;
  }
}

export function pair(x: Half, y: Half): Half2 {
  return Half2.fromBits(y.bits * 0x10000 + x.bits);
}
