// binary16 from first principles. It shares no code with the simulator, so each can check the other.

export type Rounding = 'rn' | 'rz' | 'rd' | 'ru';

const SIGN = 0x8000;
const INFINITY = 0x7c00;
const LARGEST = 0x7bff;
/** The NaN that CUDA's arithmetic returns. */
const NAN = 0x7fff;

export function valueOfBits(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  let size = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  if (exponent === 31) size = fraction ? Number.NaN : Infinity;
  return bits & SIGN ? -size : size;
}

function nearestEven(value: number): number {
  const isTie = Math.abs(value % 1) === 0.5;
  return isTie ? 2 * Math.round(value / 2) : Math.round(value);
}

/** Each keeps the sign of a zero. */
export const TO_WHOLE: Readonly<Record<Rounding, (value: number) => number>> = {
  rn: nearestEven,
  rz: Math.trunc,
  rd: Math.floor,
  ru: Math.ceil,
};

/** The exponent of a half's leading bit at this size; subnormals share the smallest. */
function binade(size: number): number {
  let exponent = -14;
  for (let next = 2 ** -13; next <= size && exponent < 15; next *= 2) exponent++;
  return exponent;
}

/** The gap between neighbouring halves at a value. */
export function ulpAt(value: number): number {
  return 2 ** (binade(Math.abs(value)) - 10);
}

export function bitsOfValue(value: number, rounding: Rounding = 'rn'): number {
  if (Number.isNaN(value)) return NAN;
  const negative = value < 0 || Object.is(value, -0);
  const sign = negative ? SIGN : 0;
  if (!Number.isFinite(value)) return sign | INFINITY;
  const ulps = Math.abs(TO_WHOLE[rounding](value / ulpAt(value)));
  // The leading bit, and any carry out of rounding, add themselves to the exponent field.
  const magnitude = (binade(Math.abs(value)) + 14) * 1024 + ulps;
  const overflowsToInfinity = rounding === 'rn' || rounding === (negative ? 'rd' : 'ru');
  return sign | Math.min(magnitude, overflowsToInfinity ? INFINITY : LARGEST);
}
