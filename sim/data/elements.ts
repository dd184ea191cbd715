// The types that buffers hold: reading, writing, parsing and printing one element.
import { halfToNumber, numberToHalf } from '../../isa/lanes/floats.ts';
import { ELEMENT_TYPES, type ElementType } from '../job.ts';

/** A `bigint` for the 64-bit integers, and a `number` for every other type. */
export type Value = number | bigint;

export const LARGEST_BUFFER_BYTES = 2 ** 31;

const ARRAYS = {
  f16: Uint16Array,
  f32: Float32Array,
  f64: Float64Array,
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
} as const;

export function isElementType(name: string): name is ElementType {
  return (ELEMENT_TYPES as readonly string[]).includes(name);
}

/** The type of a typed array's elements. A `Uint16Array` holds integers, not halves. */
export function elementTypeOf(array: unknown): ElementType | undefined {
  return ELEMENT_TYPES.findLast((type) => array instanceof ARRAYS[type]);
}

export function sizeOf(type: ElementType): number {
  return ARRAYS[type].BYTES_PER_ELEMENT;
}

export function isFloat(type: ElementType): boolean {
  return type[0] === 'f';
}

/** The least and greatest value of an integer type. */
export function rangeOf(type: ElementType): readonly [bigint, bigint] {
  const values = 1n << BigInt(8 * sizeOf(type));
  return type[0] === 'u' ? [0n, values - 1n] : [-values / 2n, values / 2n - 1n];
}

/** A typed array over bytes, or over a copy if they are not aligned. Halves are their bits. */
export function typedArray<T extends ElementType>(
  type: T,
  bytes: Uint8Array,
): InstanceType<(typeof ARRAYS)[T]> {
  const { buffer, byteOffset } = bytes.byteOffset % sizeOf(type) ? new Uint8Array(bytes) : bytes;
  const array = new ARRAYS[type](buffer as ArrayBuffer, byteOffset, bytes.length / sizeOf(type));
  return array as InstanceType<(typeof ARRAYS)[T]>;
}

export function readerOf(type: ElementType, bytes: Uint8Array): (index: number) => Value {
  const array = typedArray(type, bytes);
  if (type === 'f16') return (index) => halfToNumber(array[index] as number);
  return (index) => array[index];
}

/** Floats round to nearest, and integers wrap. The bytes must be aligned. */
export function writerOf(
  type: ElementType,
  bytes: Uint8Array,
): (index: number, value: Value) => void {
  const array: { [index: number]: Value } = typedArray(type, bytes);
  const wide = type === 'i64' || type === 'u64';
  const toHalf = (value: Value): number => numberToHalf(Number(value));
  const toNarrow = (value: Value): number =>
    typeof value === 'bigint' && !isFloat(type) ? Number(BigInt.asIntN(32, value)) : Number(value);
  const convert = wide ? BigInt : type === 'f16' ? toHalf : toNarrow;
  return (index, value) => {
    array[index] = convert(value);
  };
}

export function bytesOf(type: ElementType, values: ArrayLike<Value>): Uint8Array {
  const bytes = new Uint8Array(values.length * sizeOf(type));
  const write = writerOf(type, bytes);
  for (let index = 0; index < values.length; index++) write(index, values[index]);
  return bytes;
}

/** The least magnitude that rounds to infinity. */
const OVERFLOW = { f16: 65520, f32: 2 ** 128 - 2 ** 103 } as Partial<Record<ElementType, number>>;

/** Why a type cannot hold a value, if it cannot. Rounding a float is no reason. */
export function misfit(value: Value, type: ElementType): string | undefined {
  if (isFloat(type)) {
    const size = Math.abs(Number(value));
    const overflows = size !== Infinity && size >= (OVERFLOW[type] ?? Infinity);
    return overflows ? `${value} is too large for ${type}` : undefined;
  }
  if (typeof value === 'number' && !Number.isInteger(value)) {
    return `${value} is not a whole number, as ${type} needs`;
  }
  const bits = 8 * sizeOf(type);
  const fits =
    type[0] === 'u'
      ? value >= 0 && value < 2 ** bits
      : value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1);
  return fits ? undefined : `${value} is outside ${type}'s range, ${rangeOf(type).join(' to ')}`;
}

const DECIMAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const LONGEST_NUMBER = 800;

/** A decimal or hex number, `inf` or `nan`. Whole numbers past 2^53 stay exact. */
export function parseNumber(text: string): Value | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  if (DECIMAL.test(text)) {
    const value = Number(text);
    const whole = Math.abs(value) >= 2 ** 53 ? /^([-+]?\d+)(?:\.0*)?$/.exec(text) : null;
    return whole ? BigInt(whole[1]) : value;
  }
  const [, sign, word] = /^([-+]?)(0x[\da-f]+|inf|infinity|nan)$/.exec(text.toLowerCase()) ?? [];
  if (word === undefined) return undefined;
  if (word === 'nan') return Number.NaN;
  if (word[0] === 'i') return sign === '-' ? -Infinity : Infinity;
  const value = sign === '-' ? -BigInt(word) : BigInt(word);
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/**
 * A value of a type, from a number or its text; a string says why there is none. Unsigned
 * hex gives the element's bits, so that `0x3c00` is 1 as an f16 and `0xff` is -1 as an i8.
 */
export function toElement(given: Value | string, type: ElementType): Value | string {
  const value = typeof given === 'string' ? parseNumber(given.trim()) : given;
  if (value === undefined) return `${JSON.stringify(String(given).slice(0, 40))} is not a number`;
  if (typeof given === 'string' && /^\s*0x/i.test(given)) {
    const bits = `u${8 * sizeOf(type)}` as ElementType;
    if (misfit(value, bits)) return `${given} has more bits than ${type}`;
    return readerOf(type, bytesOf(bits, [value]))(0);
  }
  const reason = misfit(value, type);
  if (reason || isFloat(type) || typeof value === 'bigint') return reason ?? value;
  if (!Number.isSafeInteger(value)) return `${given} is not exact: write out all its digits`;
  return sizeOf(type) === 8 ? BigInt(value) : value;
}

/** The shortest text that reads back as the same element. */
export function formatValue(value: Value, type: ElementType): string {
  if (typeof value === 'bigint') return String(value);
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value < 0 ? '-inf' : 'inf';
  if (Object.is(value, -0)) return '-0';
  if (type !== 'f16' && type !== 'f32') return String(value);
  if (Number.isInteger(value) && Math.abs(value) <= 2 ** 24) return String(value);
  const round = type === 'f32' ? Math.fround : (x: number) => halfToNumber(numberToHalf(x));
  for (let digits = 1; digits < 10; digits++) {
    const short = Number(value.toPrecision(digits));
    if (round(short) === value) return Math.abs(short) < 1e9 ? `${short}` : short.toExponential();
  }
  return String(value);
}
