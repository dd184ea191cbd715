// The helpers of division and range reduction.
import {
  binade,
  exponentField,
  FORMATS,
  isNegative,
  NEAREST,
  product,
  quotient,
  scaled,
  sum,
  TOWARD_ZERO,
} from '../exact.ts';
import { either, family, oracle, UNSPECIFIED } from './oracle.ts';

const LIMITS = {
  f32: { scale: 64, hugeGap: 96, tinyNumerator: 23, vanishingGap: -150 },
  f64: { scale: 128, hugeGap: 768, tinyNumerator: 53, vanishingGap: -1075 },
};

/** The power of two that scales the first source, and whether the quotient must be scaled back. */
function scaling(a, denominator, numerator, { type, bits }) {
  const { scale, hugeGap, tinyNumerator } = LIMITS[type];
  const [, bottom, top] = bits.map((each) => exponentField(type, each));
  const isTiny = (value) => binade(value) < 1 - FORMATS[type].bias;
  const tinyQuotient = isTiny(quotient(numerator, denominator));
  if (top - bottom >= hugeGap) return [a === denominator ? scale : 0, true];
  if (bottom === 0) return [scale, false];
  if (isTiny(quotient(1, denominator))) {
    // The manual scales the denominator up here, which could only overflow.
    return tinyQuotient ? [a === denominator ? -scale : 0, true] : [-scale, false];
  }
  if (tinyQuotient) return [a === numerator ? scale : 0, true];
  return [top <= tinyNumerator ? scale : 0, false];
}

function scalePart(part, ofZero) {
  return (a, denominator, numerator, context) => {
    const isOperand = a === denominator || a === numerator;
    if (!isOperand || ![denominator, numerator].every(Number.isFinite)) return UNSPECIFIED;
    if (denominator === 0 || numerator === 0) return ofZero;
    return part(a, ...scaling(a, denominator, numerator, context));
  };
}

/** The manual's single factor could undo only one of the two scalings; CLRX measured both. */
function scaledFma(a, b, c, { type, rounding, bit }) {
  const value = sum(product(a, b), c, rounding);
  if (!bit) return value;
  if (Math.abs(c) >= 1 && Math.abs(c) < 2) return UNSPECIFIED;
  return scaled(value, (Math.abs(c) >= 2 ? 1 : -1) * LIMITS[type].scale);
}

function fixUp(estimate, denominator, numerator, { type, bits, rounding }) {
  const special = quotient(numerator, denominator);
  if (typeof special === 'number') return special;
  const sign = isNegative(special) ? -1 : 1;
  const gap = exponentField(type, bits[2]) - exponentField(type, bits[1]);
  if (gap < LIMITS[type]?.vanishingGap) return rounding === NEAREST ? sign * 0 : UNSPECIFIED;
  if (Number.isFinite(estimate)) return sign * Math.abs(estimate);
  // The manual tests the denominator for overflow, but means the estimate: see the division test.
  const settled = type === 'f16' ? !Number.isNaN(estimate) : true;
  return settled && rounding === NEAREST ? sign * Infinity : UNSPECIFIED;
}

const TABLE_BITS = 1201;

/** The bits of 2/pi after the point, from Machin's formula. */
const TWO_OVER_PI = (() => {
  const one = 1n << BigInt(TABLE_BITS + 64);
  const arctangentOfInverse = (x) => {
    let total = 0n;
    for (let power = one / x, n = 1n; power !== 0n; power /= -x * x, n += 2n) total += power / n;
    return total;
  };
  const pi = 16n * arctangentOfInverse(5n) - 4n * arctangentOfInverse(239n);
  return ((2n * one) << BigInt(TABLE_BITS)) / pi;
})();

function segmentOfTwoOverPi(_a, segment, { bits }) {
  const field = exponentField('f64', bits[0]);
  const end = 53 * Number(segment & 31n) + Math.max(field - 1077, 0) + 53;
  const piece = BigInt.asUintN(53, TWO_OVER_PI >> BigInt(TABLE_BITS - end));
  return scaled(piece, (field >= 1968 ? 128 : 0) - end);
}

export const DIVISION_ORACLES = [
  ...family('div_scale_T', 'f32 f64', 'T T T T', scalePart(scaled, Number.NaN), {
    carry: scalePart((_a, _power, flag) => flag, false),
    denormals: either('keep', 'mode'),
  }),
  ...family('div_fmas_T', 'f32 f64', 'T T T T', scaledFma, {
    readsMask: 'implied',
    denormals: 'keepInputs',
  }),
  ...family('div_fixup_T', 'f16 f32 f64', 'T T T T', fixUp, { keeps: true }),
  oracle('div_fixup_legacy_f16', 'f16 f16 f16 f16', fixUp),
  oracle('trig_preop_f64', 'f64 f64 u32', segmentOfTwoOverPi, { rounding: TOWARD_ZERO }),
];
