// IEEE arithmetic in BigInt. A value is a double, which holds any operand exactly, or an
// { integer, exponent } that stands for integer * 2^exponent and is never zero.

function format(width, fractionBits) {
  const bias = 2 ** (width - fractionBits - 2) - 1;
  const fraction = BigInt(fractionBits);
  const sign = 1n << BigInt(width - 1);
  const normal = 1n << fraction;
  return { width, fractionBits, bias, sign, normal, infinity: sign - normal, quiet: normal / 2n };
}

export const FORMATS = { f16: format(16, 10), f32: format(32, 23), f64: format(64, 52) };

/** In the order of MODE's rounding fields. */
export const [NEAREST, UP, DOWN, TOWARD_ZERO] = [0, 1, 2, 3];

export const isNegative = (x) => (x.integer ?? x) < 0 || Object.is(x, -0);
const size = (integer) => (integer < 0n ? -integer : integer);
export const bitLength = (integer) => (integer === 0n ? 0 : size(integer).toString(2).length);

export function exponentField(type, bits) {
  const { infinity, normal } = FORMATS[type];
  return Number((bits & infinity) / normal);
}

export function isSubnormal(type, bits) {
  const { sign, normal } = FORMATS[type];
  return bits % sign > 0n && bits % sign < normal;
}

export function isSignalling(type, bits) {
  const { sign, infinity, quiet } = FORMATS[type];
  return bits % sign > infinity && !(bits & quiet);
}

export function flush(type, bits) {
  return isSubnormal(type, bits) ? bits & FORMATS[type].sign : bits;
}

export function decode(type, bits) {
  const { sign, infinity, normal, bias, fractionBits } = FORMATS[type];
  if (bits % sign > infinity) return Number.NaN;
  const field = exponentField(type, bits);
  const significand = Number((bits % normal) + (field ? normal : 0n)) / 2 ** fractionBits;
  const value =
    bits % sign === infinity ? Infinity : significand * 2 ** (Math.max(field, 1) - bias);
  return bits & sign ? -value : value;
}

const double = new Float64Array(1);
const doubleBits = new BigUint64Array(double.buffer);

function exact(x) {
  if (typeof x === 'object') return x;
  if (typeof x === 'bigint') return { integer: x, exponent: 0 };
  double[0] = x;
  const field = exponentField('f64', doubleBits[0]);
  const integer = (doubleBits[0] % 2n ** 52n) + (field ? 2n ** 52n : 0n);
  return { integer: x < 0 ? -integer : integer, exponent: Math.max(field, 1) - 1075 };
}

/** Zeros, infinities and NaN, for which a double's own arithmetic is already exact. */
const isSpecial = (x) => typeof x !== 'object' && (Number(x) === 0 || !Number.isFinite(Number(x)));
const standIn = (x) => (isSpecial(x) ? Number(x) : isNegative(x) ? -1 : 1);

export function product(a, b) {
  if (isSpecial(a) || isSpecial(b)) return standIn(a) * standIn(b);
  const [x, y] = [exact(a), exact(b)];
  return { integer: x.integer * y.integer, exponent: x.exponent + y.exponent };
}

export function scaled(a, power) {
  return product(a, { integer: 1n, exponent: power });
}

export function sum(a, b, rounding) {
  const cancelled = rounding === DOWN ? -0 : 0;
  if (a === 0 && b === 0) return Object.is(a, b) ? a : cancelled;
  if (a === 0 || b === 0) return a === 0 ? b : a;
  if (isSpecial(a) || isSpecial(b)) return standIn(a) + standIn(b);
  const [x, y] = [exact(a), exact(b)];
  const exponent = Math.min(x.exponent, y.exponent);
  const aligned = (term) => term.integer << BigInt(term.exponent - exponent);
  const integer = aligned(x) + aligned(y);
  return integer === 0n ? cancelled : { integer, exponent };
}

/** Far more bits than any format has. The last is set if anything was left over. */
const GUARD = 256;

export function quotient(a, b) {
  if (isSpecial(a) || isSpecial(b)) return standIn(a) / standIn(b);
  const [x, y] = [exact(a), exact(b)];
  const [dividend, divisor] = [size(x.integer) << BigInt(GUARD), size(y.integer)];
  const integer = (dividend / divisor) | (dividend % divisor ? 1n : 0n);
  const exponent = x.exponent - y.exponent - GUARD;
  return { integer: isNegative(a) === isNegative(b) ? integer : -integer, exponent };
}

export function squareRoot(a) {
  if (isSpecial(a) || isNegative(a)) return Math.sqrt(standIn(a));
  const { integer, exponent } = exact(a);
  const shift = GUARD + (exponent & 1);
  const square = integer << BigInt(shift);
  let root = 1n << BigInt((bitLength(square) + 1) >> 1);
  while (root * root > square) root = (root + square / root) >> 1n;
  return { integer: root | (root * root === square ? 0n : 1n), exponent: (exponent - shift) / 2 };
}

/** Rounds a finite value to a whole number. */
export function toInteger(value, rounding) {
  if (value === 0) return 0n;
  const { integer, exponent } = exact(value);
  if (exponent >= 0) return integer << BigInt(exponent);
  const shift = BigInt(-exponent);
  const floor = integer >> shift;
  const excess = integer - (floor << shift);
  const half = 1n << (shift - 1n);
  const toNearest = excess > half || (excess === half && (floor & 1n) === 1n);
  return excess > 0n && [toNearest, true, false, integer < 0n][rounding] ? floor + 1n : floor;
}

/** The exponent of a finite value's leading bit. */
export function binade(value) {
  const { integer, exponent } = exact(value);
  return bitLength(integer) - 1 + exponent;
}

/** With `saturates`, an overflow gives the largest finite value whatever the rounding. */
export function encode(type, value, rounding = NEAREST, saturates = false) {
  const { sign, infinity, normal, quiet, bias, fractionBits } = FORMATS[type];
  if (Number.isNaN(value)) return infinity | quiet;
  const signBit = isNegative(value) ? sign : 0n;
  if (isSpecial(value)) return signBit | (Number(value) === 0 ? 0n : infinity);
  const exponent = Math.max(binade(value), 1 - bias);
  const units = size(toInteger(scaled(value, fractionBits - exponent), rounding));
  const magnitude = BigInt(exponent + bias - 1) * normal + units;
  if (magnitude < infinity) return signBit | magnitude;
  const outward = rounding === NEAREST || rounding === (signBit ? DOWN : UP);
  return signBit | (outward && !saturates ? infinity : infinity - 1n);
}
