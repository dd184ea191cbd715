import { checked, type Unary } from './define.ts';
import { bitsOfValue, type Rounding, TO_WHOLE } from './rounding.ts';
import {
  checkFloat,
  checkFloat2,
  checkHalf,
  checkHalf2,
  type Float2,
  Half,
  Half2,
  INT,
  type IntegerType,
  LL,
  SHORT,
  UINT,
  ULL,
  USHORT,
} from './types.ts';

/** The number becomes a float first, as it would on its way into a kernel. */
function fromFloat(name: string, rounding: Rounding): Unary<number, Half> {
  return checked(name, checkFloat, (a: number) =>
    Half.fromBits(bitsOfValue(Math.fround(a), rounding)),
  );
}

function fromFloats(x: number, y: number): Half2 {
  return Half2.from(Math.fround(x), Math.fround(y));
}

/** An integer too long for a double is far beyond the largest half, so its last bits don't count. */
function fromInteger<T extends number | bigint>(
  name: string,
  type: IntegerType<T>,
  rounding: Rounding,
): Unary<T, Half> {
  return checked(name, type.check, (a: T) => Half.fromBits(bitsOfValue(Number(a) + 0, rounding)));
}

function toInteger<T extends number | bigint>(
  name: string,
  type: IntegerType<T>,
  rounding: Rounding,
): Unary<Half, T> {
  return checked(name, checkHalf, (a: Half) => {
    const whole = TO_WHOLE[rounding](a.value);
    if (Number.isNaN(whole)) return type.nan;
    if (whole <= type.min) return type.min;
    return whole >= type.max ? type.max : type.from(whole);
  });
}

export const __float2half = fromFloat('__float2half', 'rn');
export const __float2half_rn = fromFloat('__float2half_rn', 'rn');
export const __float2half_rz = fromFloat('__float2half_rz', 'rz');
export const __float2half_rd = fromFloat('__float2half_rd', 'rd');
export const __float2half_ru = fromFloat('__float2half_ru', 'ru');
export const __float2half2_rn = checked('__float2half2_rn', checkFloat, (a: number) =>
  fromFloats(a, a),
);
export const __floats2half2_rn = checked('__floats2half2_rn', checkFloat, fromFloats);
export const __float22half2_rn = checked('__float22half2_rn', checkFloat2, (a: Float2) =>
  fromFloats(a.x, a.y),
);

export const __half2float = checked('__half2float', checkHalf, (a: Half) => a.value);
export const __low2float = checked('__low2float', checkHalf2, (a: Half2) => a.x.value);
export const __high2float = checked('__high2float', checkHalf2, (a: Half2) => a.y.value);
export const __half22float2 = checked(
  '__half22float2',
  checkHalf2,
  (a: Half2): Float2 => ({ x: a.x.value, y: a.y.value }),
);

export const __short2half_rn = fromInteger('__short2half_rn', SHORT, 'rn');
export const __short2half_rz = fromInteger('__short2half_rz', SHORT, 'rz');
export const __short2half_rd = fromInteger('__short2half_rd', SHORT, 'rd');
export const __short2half_ru = fromInteger('__short2half_ru', SHORT, 'ru');
export const __half2short_rn = toInteger('__half2short_rn', SHORT, 'rn');
export const __half2short_rz = toInteger('__half2short_rz', SHORT, 'rz');
export const __half2short_rd = toInteger('__half2short_rd', SHORT, 'rd');
export const __half2short_ru = toInteger('__half2short_ru', SHORT, 'ru');

export const __ushort2half_rn = fromInteger('__ushort2half_rn', USHORT, 'rn');
export const __ushort2half_rz = fromInteger('__ushort2half_rz', USHORT, 'rz');
export const __ushort2half_rd = fromInteger('__ushort2half_rd', USHORT, 'rd');
export const __ushort2half_ru = fromInteger('__ushort2half_ru', USHORT, 'ru');
export const __half2ushort_rn = toInteger('__half2ushort_rn', USHORT, 'rn');
export const __half2ushort_rz = toInteger('__half2ushort_rz', USHORT, 'rz');
export const __half2ushort_rd = toInteger('__half2ushort_rd', USHORT, 'rd');
export const __half2ushort_ru = toInteger('__half2ushort_ru', USHORT, 'ru');

export const __int2half_rn = fromInteger('__int2half_rn', INT, 'rn');
export const __int2half_rz = fromInteger('__int2half_rz', INT, 'rz');
export const __int2half_rd = fromInteger('__int2half_rd', INT, 'rd');
export const __int2half_ru = fromInteger('__int2half_ru', INT, 'ru');
export const __half2int_rn = toInteger('__half2int_rn', INT, 'rn');
export const __half2int_rz = toInteger('__half2int_rz', INT, 'rz');
export const __half2int_rd = toInteger('__half2int_rd', INT, 'rd');
export const __half2int_ru = toInteger('__half2int_ru', INT, 'ru');

export const __uint2half_rn = fromInteger('__uint2half_rn', UINT, 'rn');
export const __uint2half_rz = fromInteger('__uint2half_rz', UINT, 'rz');
export const __uint2half_rd = fromInteger('__uint2half_rd', UINT, 'rd');
export const __uint2half_ru = fromInteger('__uint2half_ru', UINT, 'ru');
export const __half2uint_rn = toInteger('__half2uint_rn', UINT, 'rn');
export const __half2uint_rz = toInteger('__half2uint_rz', UINT, 'rz');
export const __half2uint_rd = toInteger('__half2uint_rd', UINT, 'rd');
export const __half2uint_ru = toInteger('__half2uint_ru', UINT, 'ru');

export const __ll2half_rn = fromInteger('__ll2half_rn', LL, 'rn');
export const __ll2half_rz = fromInteger('__ll2half_rz', LL, 'rz');
export const __ll2half_rd = fromInteger('__ll2half_rd', LL, 'rd');
export const __ll2half_ru = fromInteger('__ll2half_ru', LL, 'ru');
export const __half2ll_rn = toInteger('__half2ll_rn', LL, 'rn');
export const __half2ll_rz = toInteger('__half2ll_rz', LL, 'rz');
export const __half2ll_rd = toInteger('__half2ll_rd', LL, 'rd');
export const __half2ll_ru = toInteger('__half2ll_ru', LL, 'ru');

export const __ull2half_rn = fromInteger('__ull2half_rn', ULL, 'rn');
export const __ull2half_rz = fromInteger('__ull2half_rz', ULL, 'rz');
export const __ull2half_rd = fromInteger('__ull2half_rd', ULL, 'rd');
export const __ull2half_ru = fromInteger('__ull2half_ru', ULL, 'ru');
export const __half2ull_rn = toInteger('__half2ull_rn', ULL, 'rn');
export const __half2ull_rz = toInteger('__half2ull_rz', ULL, 'rz');
export const __half2ull_rd = toInteger('__half2ull_rd', ULL, 'rd');
export const __half2ull_ru = toInteger('__half2ull_ru', ULL, 'ru');
