// The three precisions that samples come in, with the arithmetic of their references.
import { halfToNumber, numberToHalf } from '../../isa/lanes/floats.ts';
import type { JobArgument } from '../../sim/job.ts';
import { u32 } from './data.ts';

export interface Precision {
  readonly name: 'float' | 'half' | 'half2';
  readonly type: 'f16' | 'f32';
  /** Elements that a lane holds in one register. */
  readonly width: 1 | 2;
  readonly registerBytes: 2 | 4;
  round(value: number): number;
  /** `a * b + c`, rounded once. */
  fma(a: number, b: number, c: number): number;
  /** A kernel argument with this value in each element of a register. */
  argument(value: number): JobArgument;
}

/** A double holds the product exactly, but rounding its sum can fake a tie between two floats. */
function floatFma(a: number, b: number, c: number): number {
  const product = a * b;
  const sum = product + c;
  const nearest = Math.fround(sum);
  const addend = sum - product;
  const lost = product - (sum - addend) + (c - addend);
  if (lost === 0) return nearest;
  const other = 2 * sum - nearest;
  if (Math.fround(other) !== other) return nearest;
  return lost > 0 ? Math.max(nearest, other) : Math.min(nearest, other);
}

function roundToHalf(value: number): number {
  return halfToNumber(numberToHalf(value));
}

export const FLOAT: Precision = {
  name: 'float',
  type: 'f32',
  width: 1,
  registerBytes: 4,
  round: Math.fround,
  fma: floatFma,
  argument: (value) => ({ kind: 'scalar', type: 'f32', value }),
};

export const HALF: Precision = {
  name: 'half',
  type: 'f16',
  width: 1,
  registerBytes: 2,
  round: roundToHalf,
  fma: (a, b, c) => roundToHalf(a * b + c),
  argument: (value) => ({ kind: 'scalar', type: 'f16', value }),
};

export const HALF2: Precision = {
  ...HALF,
  name: 'half2',
  width: 2,
  registerBytes: 4,
  argument: (value) => u32(numberToHalf(value) * 0x10001),
};
