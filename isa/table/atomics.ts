// What atomics do to a word in memory. LDS and device memory share them.
import { doubleToNumber, numberToSingle, singleToNumber } from '../lanes/floats.ts';
import { SMALLEST_NORMAL } from '../lanes/numeric.ts';
import { flushesInputs, flushesOutputs } from '../mode.ts';
import type { AccessMeaning } from './meaning.ts';

export type Update = NonNullable<AccessMeaning['update']>;

export interface Atomic {
  /** Over `m` for the old value, and `a` and `b` for the data. */
  readonly summary: string;
  /** The result is cut to the width by the store. */
  readonly update: Update;
}

export type AtomicName = keyof ReturnType<typeof atomicsOf>;

function flushed(value: number, format: 'f32' | 'f64', flushes: boolean): number {
  return flushes && Math.abs(value) < SMALLEST_NORMAL[format] ? value * 0 : value;
}

export function atomicsOf(bits: 32 | 64) {
  const format = bits === 32 ? 'f32' : 'f64';
  const signed = (value: bigint): bigint => BigInt.asIntN(bits, value);
  const float = (value: bigint, mode: number): number => {
    const low = Number(BigInt.asIntN(32, value));
    const number = bits === 32 ? singleToNumber(low) : doubleToNumber(low, Number(value >> 32n));
    return flushed(number, format, flushesInputs(mode, format));
  };
  /** A NaN loses to a number, and -0 is below +0. */
  const extreme =
    (choose: (x: number, y: number) => number): Update =>
    (m, a, _, mode) => {
      const [old, given] = [float(m, mode), float(a, mode)];
      if (Number.isNaN(given)) return m;
      return Number.isNaN(old) || !Object.is(choose(old, given), old) ? a : m;
    };
  const addFloats: Update = (m, a, _, mode) => {
    const total = Math.fround(float(m, mode) + float(a, mode));
    if (Number.isNaN(total)) return 0x7fc00000n;
    return BigInt(numberToSingle(flushed(total, 'f32', flushesOutputs(mode, 'f32'))));
  };
  return {
    swap: { summary: 'a', update: (_, a) => a },
    add: { summary: 'm + a', update: (m, a) => m + a },
    sub: { summary: 'm - a', update: (m, a) => m - a },
    rsub: { summary: 'a - m', update: (m, a) => a - m },
    inc: { summary: 'm + 1, or 0 once m reaches a', update: (m, a) => (m >= a ? 0n : m + 1n) },
    dec: { summary: 'm - 1, or a if m is 0 or above a', update: (m, a) => (m === 0n || m > a ? a : m - 1n) },
    smin: { summary: 'the smaller of m and a', update: (m, a) => (signed(a) < signed(m) ? a : m) },
    smax: { summary: 'the larger of m and a', update: (m, a) => (signed(a) > signed(m) ? a : m) },
    umin: { summary: 'the smaller of m and a', update: (m, a) => (a < m ? a : m) },
    umax: { summary: 'the larger of m and a', update: (m, a) => (a > m ? a : m) },
    and: { summary: 'm & a', update: (m, a) => m & a },
    or: { summary: 'm | a', update: (m, a) => m | a },
    xor: { summary: 'm ^ a', update: (m, a) => m ^ a },
    mskor: { summary: '(m & ~a) | b', update: (m, a, b) => (m & ~a) | b },
    cmpswap: { summary: 'a, if m equals b', update: (m, a, b) => (m === b ? a : m) },
    cmpst: { summary: 'b, if m equals a', update: (m, a, b) => (m === a ? b : m) },
    fcmpst: { summary: 'b, if m equals a', update: (m, a, b, mode) => (float(m, mode) === float(a, mode) ? b : m) },
    fmin: { summary: 'the smaller of m and a', update: extreme(Math.min) },
    fmax: { summary: 'the larger of m and a', update: extreme(Math.max) },
    fadd: { summary: 'm + a', update: addFloats },
  } satisfies Record<string, Atomic>;
}
